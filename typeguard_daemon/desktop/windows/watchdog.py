"""The flags that the daemon, its supervisor and the commands share within one login."""

import os
from functools import cached_property

from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, check, error, function, winapi

SUPERVISED_VARIABLE = "TYPEGUARD_SUPERVISED"

CreateEvent = function("kernel32", "CreateEventW", POINTER, POINTER, INT, INT, POINTER)
OpenEvent = function("kernel32", "OpenEventW", POINTER, DWORD, INT, POINTER)
SetEvent = function("kernel32", "SetEvent", INT, POINTER)
ResetEvent = function("kernel32", "ResetEvent", INT, POINTER)


class Flag:
    """A named event. It exists for as long as a process that has used it lives."""

    def __init__(self, name: str) -> None:
        self._name = rf"Local\TypeGuard.{name}"

    @cached_property
    def _handle(self) -> int:
        return int(check(CreateEvent(None, True, False, self._name)))

    def claim(self) -> bool:
        """Creates it. Of several processes that do so at once, only one is told True."""
        handle = check(CreateEvent(None, True, False, self._name))
        if isinstance(error(), FileExistsError):
            winapi.CloseHandle(handle)
            return False
        return True

    def set(self) -> None:
        SetEvent(self._handle)

    def clear(self) -> None:
        ResetEvent(self._handle)

    def wait(self, milliseconds: int = winapi.INFINITE) -> bool:
        return bool(winapi.WaitForSingleObject(self._handle, milliseconds) == winapi.WAIT_OBJECT_0)

    def is_set(self) -> bool:
        return self.wait(0)

    def exists(self) -> bool:
        if handle := OpenEvent(winapi.SYNCHRONIZE, False, self._name):
            winapi.CloseHandle(handle)
        return bool(handle)


SUPERVISING, ALIVE, RESTART, UNINSTALLED = map(Flag, ("supervising", "alive", "restart", "uninstalled"))


def supervised() -> bool:
    return bool(os.environ.get(SUPERVISED_VARIABLE))


def ready() -> None:
    pass


def alive() -> None:
    if supervised():
        ALIVE.set()
