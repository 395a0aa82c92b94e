"""The colour space in which hands are compared."""

import numpy as np

from typeguard_daemon.arrays import Array

_BLACK_LEVEL = 8  # Added before the logarithm, so that noise in the dark does not count as colour.
TO_TONES = np.array([[1 / 3, 0, -2], [1 / 3, -2, 2], [1 / 3, 2, 0]], np.float32)
TO_LOG_BGR = np.linalg.inv(TO_TONES)


def tones(bgr: Array) -> Array:
    """(..., 3) log brightness, red against green, and green against blue. A change of light adds a constant to each.

    The last two are doubled, because shading changes brightness about twice as much as it changes hue.
    """
    return np.asarray(np.log(bgr.astype(np.float32) + _BLACK_LEVEL) @ TO_TONES)


def to_bgr(tone: Array) -> Array:
    """The inverse of `tones`, from 0 to 255."""
    return np.asarray((np.exp(tone @ TO_LOG_BGR) - _BLACK_LEVEL).clip(0, 255))
