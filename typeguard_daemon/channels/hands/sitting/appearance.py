"""Compares the colours of skin, nails, rings, watch and sleeves with the owner's in this sitting."""

from collections.abc import Sequence

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.colour import TO_OPPONENTS
from typeguard_daemon.channels.hands.recording import SPOTS, Look
from typeguard_daemon.channels.hands.sitting import unseen
from typeguard_daemon.channels.hands.sitting.light import LightChange, gains_beside

_FEWEST_CELLS = 20
_FEWEST_LOOKS, _MOST_LOOKS = 4, 16
_SAME_LIGHT = 4.0  # Levels of 255.
_NEAREST_SHARE = 0.25  # Fingers pass in and out of shadow, so each spot is compared with the owner's nearer looks.
_LIGHT_SHARES = (0, 1, 1.3)
"""Hands may catch none of a light that falls on the desk, or a little more of it than the desk does."""
_HUE_WEIGHTS = (1, 1.5, 1.5)  # Shading changes brightness more than it changes hue.
_BLACK_LEVEL = 24  # Added to a spot's brightness, so that noise in the dark does not count as colour.


def typical(looks: Sequence[Look]) -> Look | None:
    """The median of one window's looks, which is steadier than any one of them."""
    if not looks:
        return None
    return Look(
        unseen.quantile(np.array([look.spots for look in looks]), 0.5),
        unseen.mean(np.array([look.places for look in looks])),
        unseen.quantile(np.array([look.backdrop for look in looks]), 0.5),
    )


def differences(known: Sequence[Look], look: Look) -> Array:
    """(2, SPOTS) how far each spot's colour is from the owner's, beyond what the light explains.

    It is a share of the spot's brightness, and NaN if there is nothing to compare.
    """
    alike = _in_nearest_light(known, look)
    if len(alike) < _FEWEST_LOOKS:
        return np.full((2, len(SPOTS)), np.nan)
    hands_at = look.places[:, SPOTS.index("rings")]
    backdrops = np.array([one.backdrop for one in alike])
    light = LightChange(backdrops, look.backdrop, hands_at)
    old, new = np.array([one.spots.reshape(-1, 3) for one in alike]), look.spots.reshape(-1, 3)
    halfway = (old + new) / 2
    change, error = light.at(halfway, look.places.ravel())
    as_beside = old * gains_beside(backdrops, look.backdrop, look.places.ravel())
    expected = np.array([as_beside, *(old + share * change for share in _LIGHT_SHARES)]).clip(0, 255) @ TO_OPPONENTS
    seen = new @ TO_OPPONENTS
    beyond = np.linalg.norm((seen - seen.clip(expected.min(0), expected.max(0))) * _HUE_WEIGHTS, axis=-1)
    shares = ((beyond - error).clip(0) / (halfway.mean(-1) + _BLACK_LEVEL)).reshape(-1, 2, len(SPOTS))
    return np.where(np.isfinite(shares).sum(0) >= _FEWEST_LOOKS, unseen.quantile(shares, _NEAREST_SHARE), np.nan)


def _in_nearest_light(known: Sequence[Look], look: Look) -> list[Look]:
    """A large change of light explains much, so the looks that need the smallest are used, spread over time."""
    changes = np.abs(np.reshape([one.backdrop for one in known], (-1, *look.backdrop.shape)) - look.backdrop).max(-1)
    sizes = np.where(np.isfinite(changes).sum(1) >= _FEWEST_CELLS, unseen.quantile(changes, 0.5, 1), np.inf)
    near = np.flatnonzero(sizes < np.sort(sizes)[:_FEWEST_LOOKS].max(initial=0) + _SAME_LIGHT)
    return [known[index] for index in near[:: 1 + len(near) // _MOST_LOOKS].tolist()]
