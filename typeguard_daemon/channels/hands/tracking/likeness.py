"""Whether a hand is still in its place, told from thumbnails. That costs far less than running the network."""

import cv2
import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.camera.frame import THUMBNAIL_SHRINK, Frame

_LEAST_SIDE = 4
_LEAST_CONTRAST = 2.0  # Grey levels.


def likeness(before: Frame, after: Frame, joints: Array) -> float:
    """The correlation of two pictures in the box around `joints`. It is zero where there is too little to go by."""
    (left, top), (right, bottom) = (np.array([joints.min(0), joints.max(0)]) // THUMBNAIL_SHRINK).clip(0).astype(int)
    first, second = (frame.thumbnail[top : bottom + 1, left : right + 1] for frame in (before, after))
    if min(first.shape) < _LEAST_SIDE or cv2.meanStdDev(first)[1].item() < _LEAST_CONTRAST:
        return 0.0
    return float(cv2.matchTemplate(second, first, cv2.TM_CCOEFF_NORMED).item())
