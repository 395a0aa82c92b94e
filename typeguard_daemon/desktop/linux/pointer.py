"""Which listener follows the pointer on this desktop."""

from typeguard_daemon.desktop.linux import permissions
from typeguard_daemon.desktop.linux.keys import NoGraphicalSession
from typeguard_daemon.desktop.linux.session import Display, display
from typeguard_daemon.desktop.pointing import PointerListener
from typeguard_daemon.errors import TypeGuardError


def open_listener(evdev: bool) -> PointerListener:
    if display() is Display.X11:
        from typeguard_daemon.desktop.linux.pointer_x11 import X11Pointer

        return X11Pointer()
    if display() is None:
        raise NoGraphicalSession
    if not evdev:
        raise TypeGuardError("Wayland does not share the pointer", permissions.remedy(evdev), code="pointer_not_shared")
    from typeguard_daemon.desktop.linux.pointer_evdev import EvdevPointer

    return EvdevPointer()
