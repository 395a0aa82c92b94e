"""All that is kept of everyday use: a few totals."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Self

from annotated_types import Interval

from typeguard_daemon.choices import Sensitivity

_IN_RANGE = Interval(ge=0, le=10**12)
Count = Annotated[int, _IN_RANGE]


@dataclass
class Counts:
    hours: Annotated[float, _IN_RANGE] = 0.0
    """The hours of typing that was judged. Pauses are left out."""
    keys: Count = 0
    locks: Count = 0
    """The locks that were really made, for the typist or the face."""
    someone_else: Count = 0
    """Locks for the typist that the owner says were right."""
    would_lock: dict[Sensitivity, Count] = field(default_factory=lambda: dict.fromkeys(Sensitivity, 0))

    @classmethod
    def total(cls, parts: Iterable[Counts]) -> Self:
        total = cls()
        for part in parts:
            total.hours += part.hours
            total.keys += part.keys
            total.locks += part.locks
            total.someone_else += part.someone_else
            for level, count in part.would_lock.items():
                total.would_lock[level] += count
        return total
