"""Which login this is, and coming back after a stop."""

import ctypes
import struct

from typeguard_daemon.desktop.windows import autostart, security, watchdog
from typeguard_daemon.desktop.windows.win32 import INT, POINTER, function, winapi

TELLS_LOGOUT = True
_TOKEN_STATISTICS, _SHUTTING_DOWN = 10, 0x2000

GetSystemMetrics = function("user32", "GetSystemMetrics", INT, INT)
LsaGetLogonSessionData = function("secur32", "LsaGetLogonSessionData", INT, POINTER, POINTER)
LsaFreeReturnBuffer = function("secur32", "LsaFreeReturnBuffer", INT, POINTER)


async def identity(link: object) -> str:
    """A login's id is unique only until the next boot, so the time at which it began goes with it."""
    with security.token_of(winapi.GetCurrentProcess()) as token:
        login = security.token_information(token, _TOKEN_STATISTICS, 56).raw[8:16]
    return f"{login.hex()} {_began_at(login)}"


def _began_at(login: bytes) -> int:
    found = POINTER()
    if LsaGetLogonSessionData(login, ctypes.byref(found)):
        return 0
    # SECURITY_LOGON_SESSION_DATA in a 64-bit process, up to its LogonTime.
    (began_at,) = struct.unpack("80xq", ctypes.string_at(found, 88))
    LsaFreeReturnBuffer(found)
    return int(began_at)


def is_logging_out() -> bool:
    return bool(GetSystemMetrics(_SHUTTING_DOWN))


async def is_ending(link: object, began_as: str) -> bool:
    return is_logging_out() or await identity(link) != began_as


async def is_restarting(link: object) -> bool:
    return watchdog.supervised() and watchdog.RESTART.is_set()


async def start_again(link: object) -> bool:
    """The supervisor restarts the daemon. If the supervisor has been ended, a new one is started."""
    if watchdog.supervised() and not watchdog.SUPERVISING.exists():
        autostart.manager().start()
    return watchdog.supervised()
