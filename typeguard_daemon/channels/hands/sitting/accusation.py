"""Turns the ways in which the hands since a gap differ from the reference into suspicion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import SPOTS
from typeguard_daemon.channels.hands.sitting import unseen
from typeguard_daemon.channels.hands.sitting.reference import Mismatch

FULL_WINDOWS = 4
"""A difference counts in full once it has been seen in this many windows. One window alone counts for nothing."""
_BALANCED_LIMIT = 10.0
_MOST = 16.0  # A little over the relaxed limit.


@dataclass(frozen=True)
class _Scale:
    """The values of one measure at which suspicion begins, and at which it reaches the balanced limit."""

    begins: float
    locks: float
    most: float = _MOST
    """The most suspicion that this measure may raise."""

    def __call__(self, measure: float, windows: int) -> float:
        level = np.nan_to_num(_BALANCED_LIMIT * (measure - self.begins) / (self.locks - self.begins))
        return min(float(level.clip(0, _MOST) * np.clip((windows - 1) / (FULL_WINDOWS - 1), 0, 1)), self.most)


_POSTURE = _Scale(1.65, 2.0)
_ZOOM = _Scale(0.075, 0.105)
_SKIN = _Scale(0.09, 0.17)
_ARM = _Scale(0.24, 0.42)
# An owner may shift the keyboard or take off a ring, so these two cannot lock by themselves.
_PLACE = _Scale(0.15, 0.6, most=3.0)
_DETAIL = _Scale(0.25, 1.0, most=3.0)

_SKIN_SPOTS, _ARM_SPOTS, _DETAIL_SPOTS = (
    [SPOTS.index(spot) for spot in spots]
    for spots in (("back", "fingers"), ("cuff", "sleeve"), ("rings", "nails", "watch"))
)
_ARM_WEIGHTS = (1.2, 0.85)  # The further a spot is from the wrist, the more often it misses the arm.
_LOW_QUANTILE = 0.25  # The owner differs from the reference in a few windows, and a stranger in all of them.
_ONE_HAND_POWER = 0.8
_VIEW_CHANGES, _LENIENCIES = (0.05, 0.11, 0.25), (1.0, 2.5, 5.0)
"""Differences are divided by a leniency that grows with the change of view, since a moved camera also distorts."""
_KEYS_AGAINST = -2.0  # Log odds.
_MOST_UNTIL_KEYS_DOUBT = 3.0


def suspicion(mismatches: Sequence[Mismatch], keys_leaning: float | None) -> float:
    """`keys_leaning` is the log odds that the keys since the gap are the owner's, or None if keys cannot judge.

    Keys need a few seconds to recognise the owner. So while they can judge, whatever a moved camera, a new light or
    other clothes might explain is not held against the typist.
    """
    postures = [one.posture for one in mismatches]
    as_seen, windows = _both_hands(np.array([one.as_seen for one in postures]), _LOW_QUANTILE)
    # The median is used here, because a stranger may look like a change of view in a few windows by chance.
    in_same_view, _ = _both_hands(np.array([one.in_same_view for one in postures]), 0.5)
    posture = min(as_seen, in_same_view)
    shift, zoom, view_change = np.median([(one.view.shift, one.view.zoom, one.view.amount) for one in postures], 0)
    colour_and_place = _by_colour(np.array([one.appearance for one in mismatches])) + _PLACE(shift, windows)
    if keys_leaning is None:
        # Without keys, nothing tells larger hands from a nearer camera, so a zoom is held against the typist.
        by_size = min(_ZOOM(zoom, windows), _POSTURE(as_seen, windows))
        return min(max(_POSTURE(posture, windows), by_size) + colour_and_place, _MOST)
    if keys_leaning > _KEYS_AGAINST:
        colour_and_place = min(colour_and_place, _MOST_UNTIL_KEYS_DOUBT)
    leniency = float(np.interp(view_change, _VIEW_CHANGES, _LENIENCIES))
    return min(_POSTURE(1 + (posture - 1) / leniency, windows) + colour_and_place / leniency, _MOST)


def _both_hands(oddness: Array, quantile: float) -> tuple[float, int]:
    """The geometric mean of the two hands, and the number of windows. A single hand is weaker evidence than two."""
    by_hand, windows = _over_windows(oddness, quantile)
    seen = by_hand[np.isfinite(by_hand)]
    return float(seen.prod() ** (0.5 if len(seen) == 2 else _ONE_HAND_POWER)), windows


def _by_colour(differences: Array) -> float:
    """`differences` is (windows, 2, SPOTS)."""

    def level(scale: _Scale, measure: Array) -> float:
        by_hand, windows = _over_windows(measure, _LOW_QUANTILE)
        return scale(float(unseen.mean(by_hand)), windows)

    skin = level(_SKIN, unseen.mean(differences[..., _SKIN_SPOTS], 2))
    arm = level(_ARM, unseen.mean(differences[..., _ARM_SPOTS] * _ARM_WEIGHTS, 2))
    return max(skin, arm) + level(_DETAIL, np.fmax.reduce(differences[..., _DETAIL_SPOTS], 2))


def _over_windows(measure: Array, quantile: float) -> tuple[Array, int]:
    """(windows, 2) to that quantile for each hand, and the number of windows that show a hand.

    A hand that was seen in under half as many windows as the other is left out.
    """
    counts = np.isfinite(measure).sum(0)
    return np.where(2 * counts >= counts.max(), unseen.quantile(measure, quantile), np.nan), int(counts.max())
