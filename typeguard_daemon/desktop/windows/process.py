"""This process: its user, the requests to end it, its console and the programs that it starts."""

import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import IO

from typeguard_daemon.desktop.windows import security, watchdog
from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, function, winapi

LISTENS_IN_CHILDREN = True
NO_WINDOW = 0x08000000
"""Gives a child a hidden console of its own, which Ctrl-C and the closing of this one do not reach."""
_NO_ERROR_REPORTS = 0x1 | 0x2

SetErrorMode = function("kernel32", "SetErrorMode", DWORD, DWORD)
FlushConsoleInputBuffer = function("kernel32", "FlushConsoleInputBuffer", INT, POINTER)


def is_admin() -> bool:
    return security.is_admin()


def forbid_core_dumps() -> None:
    """Keeps a crash from Windows Error Reporting, which would write a dump."""
    SetErrorMode(_NO_ERROR_REPORTS)


def on_stop(callback: Callable[[], None]) -> None:
    import asyncio  # Slow to import, and most commands have no use for it.

    from typeguard_daemon.desktop.windows.session_window import session_window

    loop = asyncio.get_running_loop()

    def stop(*_: object) -> None:
        loop.call_soon_threadsafe(callback)

    for ending in ("SIGINT", "SIGBREAK"):
        signal.signal(signal.Signals[ending], stop)
    session_window().on_stop = stop
    if watchdog.supervised():
        threading.Thread(target=lambda: stop(watchdog.RESTART.wait()), name="restart", daemon=True).start()


def module_command(module: str, *arguments: str) -> list[str]:
    # -P keeps the working folder off the import path.
    return [sys.executable, "-P", "-m", module, *arguments]


def launch(command: Sequence[str], errors: IO[bytes] | None = None) -> subprocess.Popen[bytes]:
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=errors or nowhere, creationflags=NO_WINDOW)


def discard_typed_ahead() -> None:
    FlushConsoleInputBuffer(winapi.GetStdHandle(winapi.STD_INPUT_HANDLE))


def share_one_heap() -> None:
    """Windows has no heap for each thread."""


def release_memory() -> None:
    """Windows reclaims freed memory without being asked."""
