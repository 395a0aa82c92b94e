"""Where the picture changes. The palm detector sees little detail, and finds more when it is pointed there."""

import cv2
import numpy as np

from typeguard_daemon.arrays import Image
from typeguard_daemon.camera.frame import THUMBNAIL_SHRINK, Frame
from typeguard_daemon.camera.region import Region

_SIDE = 64
_CHANGE = 12  # Grey levels.
_FEWEST_CELLS = 6
_MARGIN = 1.5
_SMALLEST = 0.35  # Of the picture's longer side.


class Movement:
    def __init__(self) -> None:
        self._before: Image | None = None

    def since_last(self, frame: Frame) -> Region | None:
        """A square around what has changed since the previous call, if anything has."""
        shape = np.multiply(frame.thumbnail.shape, THUMBNAIL_SHRINK)
        grey = np.asarray(cv2.resize(frame.thumbnail, (_SIDE,) * 2, interpolation=cv2.INTER_AREA), np.uint8)
        before, self._before = grey if self._before is None else self._before, grey
        changed = np.argwhere(cv2.absdiff(grey, before) > _CHANGE)
        if len(changed) < _FEWEST_CELLS:
            return None
        low, high = np.percentile(changed + 0.5, [2, 98], axis=0) * shape / _SIDE
        side = np.clip(_MARGIN * (high - low).max(), _SMALLEST * shape.max(), shape.max())
        return Region(complex(*((low + high) / 2)[::-1]), complex(side))
