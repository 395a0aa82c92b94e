"""What a change of light can explain of a change in colour, going by the still parts of the picture."""

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.colour import TO_LOG_BGR, TO_TONES
from typeguard_daemon.channels.hands.sitting import unseen

_FEWEST_CELLS = 20
_FEWEST_LOOKS, _SAME_LIGHT = 8, 0.1
_OVERSHOOT = 1.3  # Hands may catch more of a new light than the desk does.
_UNEVENNESS = 1.5
_RANKS = (0.03, 0.25, 0.5, 0.75, 0.97)
_STEEPEST_CURVE, _FLICKER = 8.0, 0.06


def unexplained(old_spots: Array, old_backdrops: Array, spots: Array, backdrop: Array) -> Array:
    """The distance in tone from (N, S, 3) old spots to (S, 3) new ones that is left, as (N, S).

    Each colour channel may have changed by anything from nothing, as when only the desk has changed, to a little more
    than the backdrop did. That explains much, so only the old looks in the most similar light are used. The others
    give NaN, as do those that share too little backdrop with the new one.
    """
    changes = backdrop - old_backdrops
    before, after = old_backdrops + 0 * changes, backdrop + 0 * changes  # Only the cells that are seen both times.
    usual = unseen.quantile(changes, 0.5, 1)[:, None]
    gain, old = usual @ TO_LOG_BGR, old_spots @ TO_LOG_BGR
    # If most cells are as they were, the light is too, and the rest may be another person's shirt.
    most = _STEEPEST_CURVE * (np.abs(gain).max(-1, keepdims=True) - _FLICKER).clip(0)
    by_curve = _curve(_ranks(before @ TO_LOG_BGR), _ranks(after @ TO_LOG_BGR), old).clip(-most, most)
    allowed = np.array(np.broadcast_arrays(0 * gain, _OVERSHOOT * gain, by_curve))
    change = spots @ TO_LOG_BGR - old
    left = np.abs((change - change.clip(allowed.min(0), allowed.max(0))) @ TO_TONES)
    # A lamp lights the picture unevenly. A camera that sways changes each cell too, but not how many are dark.
    by_cell = _UNEVENNESS * unseen.quantile(np.abs(changes - usual), 0.5, 1)
    by_rank = np.abs(_ranks(after) - _ranks(before) - usual)[:, 1:-1].max(1)
    distances = np.linalg.norm((left - np.minimum(by_cell, by_rank)[:, None]).clip(0), axis=-1)
    light_change = np.where(np.isfinite(changes[..., 0]).sum(1) >= _FEWEST_CELLS, np.abs(gain).max((1, 2)), np.inf)
    is_used = light_change < np.sort(light_change)[:_FEWEST_LOOKS][-1] + _SAME_LIGHT
    return np.asarray(np.where(is_used[:, None], distances, np.nan))


def _ranks(backdrops: Array) -> Array:
    """(N, cells, 3) to (N, ranks, 3), from dark to light."""
    return np.stack([unseen.quantile(backdrops, share, 1) for share in _RANKS], 1)


def _curve(before: Array, after: Array, levels: Array) -> Array:
    """How much the backdrop changed where it was as bright as each level. Exposure changes dark and light unequally."""
    changes = np.empty_like(levels)
    for look, channel in np.ndindex(len(levels), 3):
        old, new = before[look, :, channel], after[look, :, channel]
        changes[look, :, channel] = np.interp(levels[look, :, channel], old, new - old)
    return changes
