"""The daemon's clock, and its conversions."""

import time

from typeguard_daemon.desktop import clock


def now() -> float:
    """Seconds on a clock that never jumps and, unlike time.monotonic, keeps going during suspend.

    A gap on both this clock and `clock.awake` means that the process stalled. A gap on this one alone is a suspend.
    """
    return clock.now()


def from_monotonic(t: float) -> float:
    return t + (now() - time.monotonic())


def to_wall(t: float) -> float:
    return t + (time.time() - now())


def from_wall(t: float) -> float:
    return t - (time.time() - now())
