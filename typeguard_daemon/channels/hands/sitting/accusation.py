"""From how the hands since a gap differ from the reference to suspicion, on the scale of the engine's limit."""

from collections.abc import Sequence

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import SPOTS
from typeguard_daemon.channels.hands.sitting import unseen
from typeguard_daemon.channels.hands.sitting.reference import Mismatch

_LOCKING, _MOST = 10.0, 16.0
"""The balanced limit, and a little more than the relaxed one."""
FULL_WINDOWS = 4
_LOW_SHARE = 0.25  # An owner looks odd for a moment, and a stranger all the time.
_MIDDLE_SHARE = 0.5  # In one window a stranger may happen to look like a change of view.
# For each measure, where suspicion begins and where it would lock alone.
_POSTURE, _PLACE, _ZOOM = (1.65, 2.1), (0.15, 0.6), (0.075, 0.105)
_SKIN, _ARM, _DETAIL = (0.09, 0.17), (0.24, 0.42), (0.25, 1.0)
_MOST_FOR_PLACE = _MOST_FOR_DETAIL = 3.0
_MOST_WHILE_KEYS_MAY_CLEAR = 3.0
_ONE_HAND = 0.85
_MOVED_VIEW, _LENIENCY = (0.05, 0.11), (1.0, 2.5)
_KEYS_AGAINST = -2.0
_ARM_WEIGHTS = (1.2, 0.85)
_SKIN_SPOTS, _ARM_SPOTS, _DETAIL_SPOTS = (
    [SPOTS.index(spot) for spot in spots]
    for spots in (("back", "fingers"), ("cuff", "sleeve"), ("rings", "nails", "watch"))
)


def suspicion(mismatches: Sequence[Mismatch], keys_leaning: float | None) -> float:
    """`keys_leaning` is the log odds that the keys since the gap are the owner's, or None if keys cannot judge.

    Keys need a few seconds to recognise the owner. So while they can, whatever a moved camera or a new light might
    explain is not held against the typist.
    """
    postures, colours = [one.posture for one in mismatches], np.array([one.appearance for one in mismatches])
    as_seen, windows = _oddness(np.array([one.as_seen for one in postures]))
    posture = min(as_seen, _oddness(np.array([one.in_same_view for one in postures]), _MIDDLE_SHARE)[0])
    views = np.array([(one.view.shift, one.view.zoom, one.view.amount) for one in postures])
    shift, zoom, moved = np.median(views, axis=0)
    surface = _appearance(colours) + min(_level(shift, windows, _PLACE), _MOST_FOR_PLACE)
    if keys_leaning is None:
        # Nothing else would tell larger hands from a nearer camera.
        too_large = min(_level(zoom, windows, _ZOOM), _level(as_seen, windows, _POSTURE))
        return min(max(_level(posture, windows, _POSTURE), too_large) + surface, _MOST)
    leniency = float(np.interp(moved, _MOVED_VIEW, _LENIENCY))
    if keys_leaning > _KEYS_AGAINST:
        surface = min(surface, _MOST_WHILE_KEYS_MAY_CLEAR)
    return min(_level(1 + (posture - 1) / leniency, windows, _POSTURE) + surface / leniency, _MOST)


def _oddness(by_hand: Array, share: float = _LOW_SHARE) -> tuple[float, int]:
    """(windows, 2) to one figure, and the windows behind it. A single hand is weaker evidence than two."""
    low, windows = _low(by_hand, share)
    seen = low[np.isfinite(low)]
    return float(seen.prod() ** (0.5 if len(seen) == 2 else _ONE_HAND)), windows


def _appearance(colours: Array) -> float:
    def level(measure: Array, bounds: tuple[float, float]) -> float:
        low, windows = _low(measure)
        return _level(float(unseen.mean(low)), windows, bounds)

    skin, arm = unseen.mean(colours[..., _SKIN_SPOTS], 2), unseen.mean(colours[..., _ARM_SPOTS] * _ARM_WEIGHTS, 2)
    detail = min(level(unseen.quantile(colours[..., _DETAIL_SPOTS], 1, 2), _DETAIL), _MOST_FOR_DETAIL)
    return max(level(skin, _SKIN), level(arm, _ARM)) + detail


def _low(by_hand: Array, share: float = _LOW_SHARE) -> tuple[Array, int]:
    """A hand that was seen in under half as many windows as the other is left out."""
    counts = np.isfinite(by_hand).sum(0)
    return np.where(2 * counts >= counts.max(), unseen.quantile(by_hand, share), np.nan), int(counts.max())


def _level(measure: float, windows: int, bounds: tuple[float, float]) -> float:
    begins, locks = bounds
    level = np.clip(np.nan_to_num(_LOCKING * (measure - begins) / (locks - begins)), 0, _MOST)
    return float(level * np.clip((windows - 1) / (FULL_WINDOWS - 1), 0, 1))
