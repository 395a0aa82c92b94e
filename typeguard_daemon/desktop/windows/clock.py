"""The clock that counts sleep, the one that does not, and the one that stamps input."""

import ctypes
import time

from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, function

GetTickCount = function("kernel32", "GetTickCount", DWORD)
QueryUnbiasedInterruptTime = function("kernel32", "QueryUnbiasedInterruptTime", INT, POINTER)


def now() -> float:
    """The performance counter counts sleep, and is the same in every process."""
    return time.perf_counter()


def awake() -> float:
    """On Windows, time.monotonic counts sleep too."""
    in_100_ns = ctypes.c_uint64()
    QueryUnbiasedInterruptTime(ctypes.byref(in_100_ns))
    return in_100_ns.value / 1e7


def age_s(stamp_ms: int) -> float:
    """How long ago an input event happened. Its stamp wraps at 32 bits, and may lie a little in the future."""
    return max(INT(GetTickCount() - stamp_ms).value, 0) / 1000
