"""Locking the screen. `LockWorkStation` only asks for a lock, so the session's own state confirms it."""

import ctypes
import struct

from typeguard_daemon.desktop.screen import ScreenState
from typeguard_daemon.desktop.system_locker import SystemLocker
from typeguard_daemon.desktop.windows.session_window import session_window
from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, function

NO_LOCKER_REMEDY = "Have your admin turn off the policy Remove Lock Computer, or set `lock_command`"
_THIS_SESSION, _SESSION_INFO_EX = 0xFFFFFFFF, 25
_ACTIVE, _LOCKED, _UNLOCKED = 0, 0, 1

LockWorkStation = function("user32", "LockWorkStation", INT)
WTSQuerySessionInformation = function(
    "wtsapi32", "WTSQuerySessionInformationW", INT, POINTER, DWORD, INT, POINTER, POINTER
)
WTSFreeMemory = function("wtsapi32", "WTSFreeMemory", None, POINTER)


class Screen(SystemLocker):
    name = "windows"

    @property
    def sees_locks(self) -> bool:
        return session_window().subscribe() or _queried_state() is not None

    async def state(self) -> ScreenState:
        """The query outranks notifications: it sees a lock made before this process began, and cannot be forged."""
        session_window().subscribe()
        return _queried_state() or (ScreenState.LOCKED if session_window().locked else ScreenState.OPEN)

    def ask_system(self) -> None:
        LockWorkStation()


def _queried_state() -> ScreenState | None:
    found = POINTER()
    if not WTSQuerySessionInformation(
        None, _THIS_SESSION, _SESSION_INFO_EX, ctypes.byref(found), ctypes.byref(DWORD())
    ):
        return None
    # WTSINFOEXW begins with its level, four bytes of padding and the session's id.
    connection, flags = struct.unpack("12xii", ctypes.string_at(found, 20))
    WTSFreeMemory(found)
    if flags == _LOCKED:
        return ScreenState.LOCKED
    if connection != _ACTIVE:
        return ScreenState.INACTIVE
    return ScreenState.OPEN if flags == _UNLOCKED else None


def screen(link: object) -> Screen:
    return Screen()
