"""The ways to lock a screen. Each is either a D-Bus call or a command."""

import shutil
from dataclasses import dataclass

from typeguard_daemon.desktop.linux import session
from typeguard_daemon.desktop.linux.bus import LOGIND_SESSION, Remote
from typeguard_daemon.desktop.linux.session import Display


@dataclass(frozen=True)
class BusLocker:
    """Calls `Lock`. The reply proves nothing, so the screen's state must confirm it."""

    name: str
    remote: Remote
    desktop: str | None = None
    """Where XDG_CURRENT_DESKTOP names it, the service is worth starting on demand."""
    message: tuple[str, ...] = ()
    not_on: tuple[BusLocker, ...] = ()
    """Desktops that own the same name, but do not lock through it."""

    def usable(self, running: set[str]) -> bool:
        here = self.remote.name in running and not any(other.usable(running) for other in self.not_on)
        return here or self.desktop in session.desktop_names()


@dataclass(frozen=True)
class CommandLocker:
    """Runs a program. Whether it stays or returns proves nothing, so the screen's state must confirm it."""

    name: str
    command: tuple[str, ...]
    display: Display | None = None
    desktop: str | None = None

    def usable(self, running: set[str]) -> bool:
        here = self.display in {None, session.display()} and self.desktop in {None, *session.desktop_names()}
        return here and shutil.which(self.command[0]) is not None


Locker = BusLocker | CommandLocker


def _screensaver(name: str) -> Remote:
    return Remote(name, "/" + name.replace(".", "/"), name)


_GNOME_FAMILY = (
    BusLocker("gnome", _screensaver("org.gnome.ScreenSaver"), "gnome"),
    BusLocker("cinnamon", _screensaver("org.cinnamon.ScreenSaver"), "x-cinnamon", message=("",)),
    BusLocker("mate", _screensaver("org.mate.ScreenSaver"), "mate"),
)
LOCKERS: tuple[Locker, ...] = (
    *_GNOME_FAMILY,
    BusLocker("xfce", _screensaver("org.xfce.ScreenSaver")),
    BusLocker("kde", _screensaver("org.freedesktop.ScreenSaver"), "kde", not_on=_GNOME_FAMILY),
    CommandLocker("xflock4", ("xflock4",), desktop="xfce"),
    # Only emits a signal, which xss-lock and swayidle answer with the user's own locker.
    BusLocker("logind", LOGIND_SESSION),
    CommandLocker("swaylock", ("swaylock", "--color", "202020"), Display.WAYLAND),
    CommandLocker("i3lock", ("i3lock", "--nofork", "--color", "202020"), Display.X11),
)
