"""The colour spaces in which hands are compared."""

import numpy as np

from typeguard_daemon.arrays import Array

TO_OPPONENTS = np.array([[1 / 3, 0, -1], [1 / 3, -1, 1], [1 / 3, 1, 0]], np.float32)
"""From BGR to brightness, red against green, and green against blue."""
_BLACK_LEVEL = 8  # Added before the logarithm, so that noise in the dark does not count as colour.
_TO_TONES = TO_OPPONENTS * np.array([1, 2, 2], np.float32)


def tones(bgr: Array) -> Array:
    """(..., 3) the opponents of the logarithms, so that a change of light adds a constant to each.

    The two hues are doubled, because shading changes brightness about twice as much as it changes them.
    """
    return np.asarray(np.log(bgr.astype(np.float32) + _BLACK_LEVEL) @ _TO_TONES)


def to_bgr(tone: Array) -> Array:
    """The inverse of `tones`, from 0 to 255."""
    return np.asarray((np.exp(tone @ np.linalg.inv(_TO_TONES)) - _BLACK_LEVEL).clip(0, 255))
