"""A monotonic clock that keeps running while the machine is suspended."""

import time


def now() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def awake() -> float:
    return time.monotonic()
