"""The ways to lock a screen. On Linux each is a row over one of two mechanisms: a D-Bus call or a command."""

import os
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.bus import LOGIND_SESSION, Remote
from typeguard_daemon.desktop.system import Display


@dataclass(frozen=True)
class BusLocker:
    """Calls `Lock`. The reply proves nothing, so the screen's state must confirm it."""

    name: str
    remote: Remote
    desktop: str | None = None
    """Where XDG_CURRENT_DESKTOP names it, the service is worth starting on demand."""
    message: tuple[str, ...] = ()

    def usable(self, running: set[str]) -> bool:
        return self.remote.name in running or self.desktop in system.desktop_names()


@dataclass(frozen=True)
class CommandLocker:
    """Runs a program, which either stays until the unlock, or returns and leaves the screen's state to confirm it."""

    name: str
    command: tuple[str, ...]
    display: Display | None = None
    desktop: str | None = None
    settles_s: float | None = 1.5
    """A program still running after this long has locked. None for one that only asks another to lock."""

    def usable(self, running: set[str]) -> bool:
        here = self.display in {None, system.display()} and self.desktop in {None, *system.desktop_names()}
        return here and shutil.which(self.command[0]) is not None


@dataclass(frozen=True)
class MacLocker:
    name: str = "macos"

    def usable(self, running: set[str]) -> bool:
        return system.display() is Display.MACOS


Locker = BusLocker | CommandLocker | MacLocker


def _screensaver(name: str) -> Remote:
    return Remote(name, "/" + name.replace(".", "/"), name)


LOCKERS: tuple[Locker, ...] = (
    MacLocker(),
    BusLocker("gnome", _screensaver("org.gnome.ScreenSaver"), "gnome"),
    BusLocker("cinnamon", _screensaver("org.cinnamon.ScreenSaver"), "x-cinnamon", message=("",)),
    BusLocker("mate", _screensaver("org.mate.ScreenSaver"), "mate"),
    BusLocker("xfce", _screensaver("org.xfce.ScreenSaver")),
    # GNOME owns this name too, but refuses to lock through it; hence it comes later.
    BusLocker("kde", _screensaver("org.freedesktop.ScreenSaver"), "kde"),
    CommandLocker("xflock4", ("xflock4",), desktop="xfce", settles_s=None),
    # Only emits a signal, which xss-lock and swayidle answer with the user's own locker.
    BusLocker("logind", LOGIND_SESSION),
    CommandLocker("swaylock", ("swaylock", "--color", "202020"), Display.WAYLAND),
    # i3lock tries for the keyboard for about three seconds before it gives up.
    CommandLocker("i3lock", ("i3lock", "--nofork", "--color", "202020"), Display.X11, settles_s=6),
)

_LOCK_SCREENS = frozenset({"i3lock", "swaylock", "xsecurelock", "hyprlock", "gtklock", "waylock"})


def lock_screen_running() -> bool:
    """Whether a locker that reports to nobody is running on this display, whoever started it."""
    if sys.platform != "linux":
        return False
    variable = "WAYLAND_DISPLAY" if system.display() is Display.WAYLAND else "DISPLAY"
    ours = os.fsencode(f"{variable}={os.environ.get(variable)}")
    for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208  Runs every second; pathlib costs five times more.
        with suppress(OSError):
            program = os.readlink(f"/proc/{pid}/exe")  # noqa: PTH115
            if program.rpartition("/")[2] in _LOCK_SCREENS:
                process = Path("/proc", pid)
                if process.stat().st_uid == os.getuid() and ours in (process / "environ").read_bytes().split(b"\0"):
                    return True
    return False


SANDBOX_VARIABLE = "TYPEGUARD_SANDBOXED"
SESSION_VARIABLES = ("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE")


def outside_sandbox(command: tuple[str, ...]) -> tuple[str, ...]:
    """A locker that inherited the unit's NoNewPrivileges could not check a password, and would trap the owner."""
    if not os.environ.get(SANDBOX_VARIABLE):
        return command
    variables = (f"--setenv={name}={os.environ[name]}" for name in SESSION_VARIABLES if name in os.environ)
    arguments = (argument.replace("$", "$$") for argument in command[1:])
    # KillMode spares a locker that forks into the background.
    options = ("--user", "--quiet", "--wait", "--collect", "--property=KillMode=process")
    return ("systemd-run", *options, *variables, "--", shutil.which(command[0]) or command[0], *arguments)
