"""Which listener hears keys on this desktop."""

from typeguard_daemon.desktop.linux import permissions
from typeguard_daemon.desktop.linux.session import Display, display
from typeguard_daemon.desktop.presses import Listener, OnEdge
from typeguard_daemon.errors import TypeGuardError


class NoDisplay(TypeGuardError):
    def __init__(self) -> None:
        super().__init__("The X display cannot be opened", "Check DISPLAY and XAUTHORITY", code="no_display")


class NoGraphicalSession(TypeGuardError):
    def __init__(self) -> None:
        remedy = "Start TypeGuard from the desktop"
        super().__init__("There is no graphical session", remedy, code="no_graphical_session")


def open_listener(on_edge: OnEdge, evdev: bool) -> Listener:
    if display() is Display.X11:
        from typeguard_daemon.desktop.linux.keys_x11 import X11Listener

        return X11Listener(on_edge)
    if display() is None:
        raise NoGraphicalSession
    if not evdev:
        raise TypeGuardError("Wayland does not share keys", permissions.remedy(evdev), code="keys_not_shared")
    from typeguard_daemon.desktop.linux.keys_evdev import EvdevListener

    return EvdevListener(on_edge)


def hidden() -> bool:
    return False


def keeps_backlog() -> bool:
    """The X server queues events for a client without limit. The kernel keeps only a few for a reader of evdev."""
    return display() is Display.X11
