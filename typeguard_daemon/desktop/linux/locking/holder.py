"""Finding the locker program that holds the screen, whoever started it. Such programs report to no service."""

import mmap
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from typeguard_daemon.desktop.linux import processes, session
from typeguard_daemon.desktop.linux.locking.command import started_by
from typeguard_daemon.desktop.linux.locking.x11_cover import X11Cover
from typeguard_daemon.desktop.linux.session import Display

_X11_LOCKERS = frozenset({"i3lock", "xsecurelock", "slock", "xlock", "alock"})
_WAYLAND_LOCKERS = frozenset({"swaylock", "swaylock-plugin", "hyprlock", "gtklock", "waylock"})
_XSS_LOCK = "xss-lock"


def _name(program: str) -> str:
    return program.rpartition("/")[2].removeprefix(".").removesuffix("-wrapped")  # As NixOS names programs.


def _main_process(pids: set[int]) -> int | None:
    """A locker's helpers are its children. If it forks into the background, it does so after starting them."""
    roots = [pid for pid in pids if pids.isdisjoint(processes.ancestors(pid))]
    return max(roots, key=lambda pid: (processes.start_time(pid), pid), default=None)


def is_under_xss_lock(pid: int) -> bool:
    return _XSS_LOCK in map(processes.name, processes.ancestors(pid))


@lru_cache(64)
def _speaks_session_lock(program: str) -> bool:
    with (
        suppress(OSError, ValueError),
        Path(program).open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        return content.find(b"ext_session_lock_manager_v1") >= 0
    return False


def _on_x11_display(names: frozenset[str]) -> Iterator[int]:
    return (
        pid for pid, program in processes.programs() if _name(program) in names and processes.shares(pid, "DISPLAY")
    )


def xss_lock_is_running() -> bool:
    return any(_on_x11_display(frozenset({_XSS_LOCK})))


class HolderSearch:
    def __init__(self) -> None:
        self._x11 = X11Cover()
        self.unknown_cover = False
        """Whether, at the last search, a program that is no known locker covered the screen and had the keyboard."""

    def find(self, known: int | None, command_runs: bool) -> int | None:
        """The holder's process id. `known` is the last answer, and `command_runs` widens the search."""
        match session.display():
            case Display.X11:
                return self._on_x11(known)
            case Display.WAYLAND:
                return known if known and processes.has_socket(known) else self._on_wayland(command_runs)
        return None

    def _on_x11(self, known: int | None) -> int | None:
        owner, self.unknown_cover = self._x11.owner(), False
        if owner is None:
            return None
        if known and processes.alive(known):
            return known
        if processes.alive(owner):
            # A screenshot tool or a game also covers the screen and takes the keyboard, and asks for no password.
            is_locker = _name(processes.name(owner)) in _X11_LOCKERS or started_by(owner) or is_under_xss_lock(owner)
            self.unknown_cover = not is_locker
            return owner if is_locker else None
        # X names the process that connected, which has gone if the locker forked into the background.
        return _main_process(set(_on_x11_display(_X11_LOCKERS))) or _main_process(
            {
                pid
                for pid, _ in processes.programs()
                if processes.shares(pid, "DISPLAY") and processes.has_socket(pid) and started_by(pid)
            }
        )

    @staticmethod
    def _on_wayland(command_runs: bool) -> int | None:
        """No protocol tells whether the session is locked. But a locker that the compositor refuses exits at once."""
        return _main_process(
            {
                pid
                for pid, program in processes.programs()
                if _name(program) in _WAYLAND_LOCKERS
                or (command_runs and started_by(pid) and _speaks_session_lock(program))
                if processes.shares(pid, "WAYLAND_DISPLAY") and processes.has_socket(pid)
            }
        )
