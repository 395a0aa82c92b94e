"""The pattern along each finger: where its nail, creases and knuckle lie, and how they stand out from the skin.

This pattern is nearly mirrored between a person's two hands. Each hand is sampled so that its mean finger is `LENGTH`
samples long, and other lengths here are in samples too.
"""

from itertools import product

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.channels.hands.tracking.sampling import tones_at

LENGTH = 90
_ALONG, _ACROSS = np.arange(15, -57, -1), np.arange(-12, 13)
"""From beyond the fingertip to past the middle knuckle, and from one side of the finger to the other."""
_STRETCHES = (1, 0.955, 1.045)  # A finger that is slightly bent looks shorter.
_KEPT_COLUMNS = slice(6, 19, 2)  # The middle of the finger. Its edges depend on its neighbours and on the light.
_STRONG_CONTRAST = 0.1  # Contrast is limited to about this many tones, or a ring would outweigh all the creases.
_SHIFT_ROWS, _SHIFT_COLUMNS = 3, 1  # The tracker places a fingertip only roughly.
_NAIL_ROWS, _NAIL_SHARE = 25, 1 / 3
"""The nail is also matched by itself, so that it counts even where the rest of the finger does not line up."""
_MOST_CORRELATION = 0.99


def straightened(image: Image, points: Array, step: float, stretch: float = 1) -> Array:
    """(5, along, across, 3) tones of the thumb and fingers, tip first.

    `points` are the 21 joints as complex pixels. `step` is the pixels to a sample, and is negative to mirror the hand.
    """
    tips, bases = points[4::4], points[[3, 6, 10, 14, 18]]
    directions = np.exp(1j * np.angle(tips - bases))[:, None, None]
    grid = stretch * abs(step) * _ALONG[:, None] + 1j * step * _ACROSS
    return tones_at(image, tips[:, None, None] + directions * grid)


def patterns(image: Image, points: Array, step: float) -> Array:
    """(stretches, 5, rows, columns, 3), the unstretched first."""
    detail = np.array([_detail_along(straightened(image, points, step, stretch), 0.7, 3) for stretch in _STRETCHES])
    return np.asarray(np.tanh(detail[..., _KEPT_COLUMNS, :] / _STRONG_CONTRAST))


def _detail_along(fingers: Array, finest: float, coarsest: float) -> Array:
    """A band-pass filter along each finger. It drops the shading across it, which differs between the two hands."""
    return np.asarray(_blurred(fingers, finest, 1.5) - _blurred(fingers, coarsest, 1.5))


def widths(fingers: Array) -> Array:
    """(5) the distance between the sharpest changes of colour on either side, from the nail to the middle knuckle."""
    sharpness = np.linalg.norm(np.gradient(_blurred(fingers, 3, 0.7), axis=2), axis=-1)[:, 17:55] ** 4 + 1e-12
    sides = (_ACROSS <= -5, _ACROSS >= 5)
    left, right = (np.average(_ACROSS[side] + 0 * sharpness[..., side], -1, sharpness[..., side]) for side in sides)
    return np.asarray((right - left).mean(1))


def likeness(probes: Array, enrolled: Array) -> Array:
    """(probes, enrolled) for two stacks of `patterns`: Fisher's z of their correlation, as a mean over the fingers."""
    whole = _best_correlation(probes[:, 0], enrolled)
    nails = _best_correlation(probes[:, 0, :, : _NAIL_ROWS + 2 * _SHIFT_ROWS], enrolled[:, :1])
    z_whole, z_nails = np.arctanh(np.clip([whole, nails], -_MOST_CORRELATION, _MOST_CORRELATION)).mean(1)
    return np.asarray((1 - _NAIL_SHARE) * z_whole + _NAIL_SHARE * z_nails)


def _best_correlation(probes: Array, enrolled: Array) -> Array:
    """(5, probes, enrolled), each finger at the shift and stretch that fit it best."""
    middles = probes[:, :, _SHIFT_ROWS:-_SHIFT_ROWS, _SHIFT_COLUMNS:-_SHIFT_COLUMNS]
    (rows, columns), vectors = middles.shape[2:4], _unit_vectors(middles)
    best = np.full((5, len(probes), len(enrolled)), -1, np.float32)
    shifts = product(range(2 * _SHIFT_ROWS + 1), range(2 * _SHIFT_COLUMNS + 1))
    for stretched, (top, left) in product(enrolled.swapaxes(0, 1), shifts):
        shifted = _unit_vectors(stretched[:, :, top : top + rows, left : left + columns])
        np.maximum(best, vectors @ shifted.swapaxes(1, 2), out=best)
    return best


def _unit_vectors(patches: Array) -> Array:
    """(hands, 5, rows, columns, 3) to (5, hands, D). The band-pass filter has already taken out the mean."""
    vectors = patches.reshape(len(patches), 5, -1).swapaxes(0, 1)
    return np.asarray(vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-6))


def _blurred(fingers: Array, along: float, across: float) -> Array:
    return np.array([cv2.GaussianBlur(finger, (0, 0), sigmaX=across, sigmaY=along) for finger in fingers])
