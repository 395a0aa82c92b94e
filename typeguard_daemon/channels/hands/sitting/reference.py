"""The owner's hands as they have lately been seen in this sitting."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import JOINTS, SPOTS, Look
from typeguard_daemon.channels.hands.sitting import appearance, unseen
from typeguard_daemon.channels.hands.sitting.posture import (
    FEWEST_WINDOWS,
    Posture,
    PostureMismatch,
    hand_length,
    view_change,
)
from typeguard_daemon.channels.hands.sitting.view import as_points

_MOST_WINDOWS, _MOST_LOOKS = 240, 64
_ANOTHER_VIEW = 0.06  # As `ViewChange.amount`.


@dataclass(frozen=True, repr=False)
class Glimpse:
    """The typing hands in one window, which ends at `t`."""

    t: float
    hands: Array
    """(2, 21) each joint's mean place as a complex number. A hand that is not typing is NaN."""
    look: Look | None
    resting: Array
    """The same for a hand that is in view but not typing. It is no evidence, but shows whether the camera has moved."""

    @classmethod
    def of(cls, t: float, window: Array, typing: Array, looks: Sequence[Look]) -> Self:
        """`window` is (2, 32, 21, 3), as `resample` gives it."""
        hands, look = as_points(unseen.mean(window, 1)), appearance.typical(looks)
        look = look and replace(look, spots=np.where(typing[:, None, None], look.spots, np.nan))
        return cls(t, np.where(typing[:, None], hands, np.nan), look, np.where(typing[:, None], np.nan, hands))

    def swapped(self) -> Self:
        look = self.look and replace(self.look, spots=self.look.spots[::-1], places=self.look.places[::-1])
        return type(self)(self.t, self.hands[::-1], look, self.resting[::-1])


@dataclass(frozen=True)
class Mismatch:
    posture: PostureMismatch
    appearance: Array
    """(2, SPOTS), as `appearance.differences` gives it."""


class Reference:
    def __init__(self) -> None:
        self._glimpses: deque[Glimpse] = deque(maxlen=_MOST_WINDOWS)
        self._mean: Array = np.full((2, JOINTS), np.nan)
        self._in_another_view = 0
        """How many of the latest glimpses in a row lie elsewhere than the rest."""
        self._posture: Posture | None = None
        """Fitted when it is first needed, since most windows are only added."""

    @property
    def is_ready(self) -> bool:
        return len(self._glimpses) >= FEWEST_WINDOWS

    def add(self, glimpse: Glimpse) -> None:
        """Once the view has changed, the old one is dropped: a blend of two views would match neither."""
        glimpse = self._on_known_sides(glimpse)
        moved = self.is_ready and view_change(self._mean, glimpse.hands, glimpse.resting).amount > _ANOTHER_VIEW
        self._in_another_view = self._in_another_view + 1 if moved else 0
        self._glimpses.append(glimpse)
        if self._in_another_view >= FEWEST_WINDOWS:
            self.keep_latest()
        self._mean, self._posture = unseen.mean(self._hands()), None

    def keep_latest(self) -> None:
        """Drops all but the fewest windows that make a reference."""
        self._glimpses = deque(list(self._glimpses)[-FEWEST_WINDOWS:], _MOST_WINDOWS)
        self._mean, self._posture, self._in_another_view = unseen.mean(self._hands()), None, 0

    def compare(self, glimpse: Glimpse) -> Mismatch:
        self._posture = self._posture or Posture(self._hands())
        glimpse = self._on_known_sides(glimpse)
        looks = [held.look for held in self._glimpses if held.look][-_MOST_LOOKS:]
        colours = appearance.differences(looks, glimpse.look) if glimpse.look else np.full((2, len(SPOTS)), np.nan)
        return Mismatch(self._posture.compare(glimpse.hands, glimpse.resting), colours)

    def _hands(self) -> Array:
        return np.array([glimpse.hands for glimpse in self._glimpses])

    def _on_known_sides(self, glimpse: Glimpse) -> Glimpse:
        """The tracker may put a hand on the wrong side when it is alone, or behind the other."""
        straight, crossed = (unseen.mean(np.abs(glimpse.hands[::way] - self._mean), (0, 1)) for way in (1, -1))
        is_crossed = 2 * crossed < (straight if np.isfinite(straight) else hand_length(self._mean))
        return glimpse.swapped() if is_crossed else glimpse
