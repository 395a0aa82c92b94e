"""What a change of light did to the still parts of the picture, and so what it should have done to the hands.

Lamps, daylight, exposure and white balance all change a colour by a smooth function of that colour and of its place.
That function is fitted to the backdrop's cells by Bayesian linear regression, which also says how unsure it is of a
colour that the backdrop lacks. Colours are BGR from 0 to 255, and places are as in `CELLS`.
"""

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.colour import TO_OPPONENTS
from typeguard_daemon.channels.hands.recording import CELLS
from typeguard_daemon.channels.hands.sitting import unseen

_ROUNDS = 4
_NEAR_CELLS, _FITTING_SHARE = 30, 0.4
"""The fit is judged by this share of the cells nearest the hands. Others may show a moved mug, or another shirt."""
_LEAST_NOISE, _LEAST_CHANGE = 1.5, 3.0  # Levels of 255.
_NOISE_MARGIN = 2.0  # Neighbouring cells err alike, so each says less than its own noise suggests.
_MODEL_ERROR = 0.15  # A share of the whole change. Hands are not flat, so a new light shades them unlike the desk.
_LARGE_SHARE = 0.8
_CELLS_BESIDE = 15
_BLACK_LEVEL = 2  # Keeps the gain of a black cell finite.
_LAMP_RADIUS = 0.25  # Of the picture.


class LightChange:
    """From each of N old backdrops to one new one. Each must share some cells with it."""

    def __init__(self, old: Array, new: Array, hands_at: Array) -> None:
        """`old` is (N, CELLS, 3) and `new` (CELLS, 3), NaN where hidden. `hands_at` is each hand's place."""
        self._hands_at = hands_at
        seen = np.isfinite(new - old).all(-1)
        distances = np.where(seen, _distances(CELLS, hands_at), np.inf)
        is_near = seen & (distances <= np.sort(distances)[:, [_NEAR_CELLS]])
        changes = np.nan_to_num(new - old).swapaxes(1, 2)[..., None]
        # Regressing on the old colour alone would mistake a camera that sways for a loss of contrast.
        terms = self._terms(np.nan_to_num((old + new) / 2), CELLS)
        self._size = _size_of_change(old, new, seen)[:, None]
        prior = np.eye(terms.shape[-1]) / (np.square(self._size) + _LEAST_CHANGE**2)[..., None, None]
        self._weights = np.zeros((len(old), 3, terms.shape[-1], 1))
        for _ in range(_ROUNDS):  # Each round gives less weight to the cells that the last one fitted badly.
            misses = np.linalg.norm((changes - terms @ self._weights)[..., 0], axis=1)
            usual_miss = unseen.quantile(np.where(is_near, misses, np.nan), _FITTING_SHARE, 1)
            noise = _NOISE_MARGIN * np.hypot(usual_miss, _LEAST_NOISE)[:, None]
            precision = seen / np.square(noise * (1 + np.square(misses / noise)))
            weighted = (terms * precision[:, None, :, None]).swapaxes(2, 3)
            self._covariance = np.linalg.inv(weighted @ terms + prior)
            self._weights = self._covariance @ (weighted @ changes)

    def at(self, colours: Array, places: Array) -> tuple[Array, Array]:
        """For (N, S, 3) colours halfway through the change: (N, S, 3) that change, and (N, S) its likely error."""
        terms = self._terms(colours, places)
        variance = np.vecdot(terms @ self._covariance, terms).mean(1)
        return (terms @ self._weights)[..., 0].swapaxes(1, 2), np.sqrt(variance) + _MODEL_ERROR * self._size

    def _terms(self, colours: Array, places: Array) -> Array:
        """(N, S, 3) to (N, 3, S, terms). Each colour channel has a regression of its own."""
        level = colours / 255
        offset = (2 * places - 1 - 1j)[:, None]
        near_hands = np.exp(-np.square(_distances(places, self._hands_at) / _LAMP_RADIUS))[:, None]
        exposure = [np.ones_like(level), 2 * level, 4 * level * (1 - level)]
        saturation = [2 * (np.roll(level, step, -1) - level) for step in (1, -1)]
        lamps = [level * shape for shape in (offset.real, offset.imag, np.square(np.abs(offset)), 2 * near_hands)]
        return np.stack(exposure + saturation + lamps, -1).swapaxes(1, 2)


def gains_beside(old: Array, new: Array, places: Array) -> Array:
    """(N, S, 3) the factor nearest to 1 by which most of the cells beside each place have grown brighter or darker.

    The regression is too smooth to follow the edge of a pool of light or of a shadow, and this is not. Most cells
    must agree, because a few of them may show another person's arm.
    """
    gains = (new + _BLACK_LEVEL) / (old + _BLACK_LEVEL)
    distances = np.where(np.isfinite(gains).all(-1)[:, None], np.abs(places[:, None] - CELLS), np.inf)
    nearest = np.argsort(distances)[..., :_CELLS_BESIDE]
    beside = np.take_along_axis(gains[:, None], nearest[..., None], 2)
    low, high = (unseen.quantile(beside, share, 2) for share in (0.36, 0.8))
    return np.asarray(np.clip(1, low, high))


def _distances(places: Array, hands_at: Array) -> Array:
    """To the nearer hand."""
    return np.asarray(np.fmin.reduce(np.abs(places[:, None] - hands_at), 1))


def _size_of_change(old: Array, new: Array, seen: Array) -> Array:
    """(N) in levels. The cells are compared by rank, because a camera that sways only shuffles them."""
    before, after = (np.sort(np.where(seen[..., None], cells @ TO_OPPONENTS, np.nan), 1) for cells in (old, new))
    return unseen.quantile(np.linalg.norm(after - before, axis=-1), _LARGE_SHARE, 1)
