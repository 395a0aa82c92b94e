"""Plain measurements of a hand over a window: its bones, posture, place and amount of motion.

A measurement is NaN where its joints were never seen.
"""

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import FINGERTIPS, PARENT
from typeguard_daemon.channels.hands.windows import Windows, masked_mean

_SHORTEST = 0.02  # A bone that points at the lens has almost no length, and its logarithm would be mostly noise.
_STILLEST = 0.003
_LONG_BONES = [4, 5, 8, 9, 12, 13, 16, 17]  # From the wrist to each finger's middle joint.


def bone_lengths(windows: Windows) -> Array:
    """(N, 20) logarithms, in the recording's unit."""
    bones, seen = _bones(windows)
    squares = _mean_or_nan(np.square(bones).sum(-1, keepdims=True), seen)
    return np.asarray(np.log(squares + _SHORTEST**2) / 2 + np.log(windows.size[:, 0, 0]))


def posture(windows: Windows) -> Array:
    """(N, 40) each bone's mean extent across and down the picture, in the recording's unit."""
    bones, seen = _bones(windows)
    return np.asarray(_mean_or_nan(bones[..., :2], seen) * windows.size[:, 0, 0])


def place(windows: Windows) -> Array:
    """(N, 3) the palm's centre on average, in the recording's unit."""
    return _mean_or_nan(windows.centre, windows.visible)


def pair(postures: Array, places: Array) -> Array:
    """(N, 2) from both hands: their log length over the distance between them, and the angle between them.

    The keyboard sets that distance, so the first tells larger hands from a zoom.
    """
    unmirrored = np.array([[-1, 1j], [1, 1j]])
    bones = (postures.reshape(len(postures), 2, -1, 2)[:, :, _LONG_BONES] * unmirrored[:, None]).sum(-1)
    distance = np.abs(np.diff((places[..., :2] * unmirrored).sum(-1)))[:, 0]
    length, (first, second) = np.abs(bones).mean((1, 2)), bones.sum(2).T
    relative_length = np.log((length + 1e-9) / (distance + length / 10 + 1e-9))
    return np.asarray(np.c_[relative_length, np.abs(np.angle(first * second.conj()))])


def shape(upright: Array) -> Array:
    """(N, 32, 21, 3) upright joints to (N, 60): each bone's log length, then its mean extent across and along."""
    bones = (upright - upright[:, :, PARENT])[:, :, 1:]
    seen = np.isfinite(bones[..., :1])
    squares = _mean_or_nan(np.square(bones).sum(-1, keepdims=True), seen)
    return np.hstack([np.log(squares + _SHORTEST**2) / 2, _mean_or_nan(bones[..., :2], seen)])


def motion(windows: Windows) -> Array:
    """(N, 14) logarithms of how fast and how far each fingertip and the palm move."""
    visible = windows.visible
    tips, tips_seen = windows.pose[:, :, FINGERTIPS], windows.seen[:, :, FINGERTIPS]
    palm = (windows.centre - masked_mean(windows.centre, visible, 1)) / windows.size
    parts = [
        (np.linalg.norm(windows.finger_steps()[:, :, FINGERTIPS], axis=-1, keepdims=True), tips_seen),
        (np.linalg.norm(tips - masked_mean(tips, tips_seen, 1), axis=-1, keepdims=True), tips_seen),
        (np.abs(windows.palm_steps()[..., :2]), visible),
        (np.abs(palm[..., :2]), visible),
    ]
    return np.asarray(np.log(np.concatenate([_mean_or_nan(*part) for part in parts], 1) + _STILLEST))


def _bones(windows: Windows) -> tuple[Array, Array]:
    return (windows.pose - windows.pose[:, :, PARENT])[:, :, 1:], (windows.seen & windows.seen[:, :, PARENT])[:, :, 1:]


def _mean_or_nan(values: Array, seen: Array) -> Array:
    """The mean over a window's samples, as one row per window."""
    return np.where(seen.any(1), masked_mean(values, seen, 1)[:, 0], np.nan).reshape(len(values), -1)
