"""One picture from a camera or a video. A camera's JPEG is decoded only when it is looked at."""

import math
from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image

THUMBNAIL_SHRINK = 8
"""At this size a JPEG decodes in under half the time, because each of its blocks gives just one pixel."""


class Frame:
    """`t` is in seconds, and `image` is BGR."""

    def __init__(self, t: float, image: Image) -> None:
        self.t, self._image = t, image
        self.height, self.width = image.shape[:2]

    @property
    def image(self) -> Image:
        return self._image

    @cached_property
    def thumbnail(self) -> Image:
        """Grey, with one pixel for each square of THUMBNAIL_SHRINK."""
        grey = cv2.cvtColor(self.image, cv2.COLOR_BGR2GRAY)
        return np.asarray(cv2.resize(grey, self._thumbnail_shape[::-1], interpolation=cv2.INTER_AREA))

    @property
    def _thumbnail_shape(self) -> tuple[int, int]:
        return math.ceil(self.height / THUMBNAIL_SHRINK), math.ceil(self.width / THUMBNAIL_SHRINK)


class JpegFrame(Frame):
    """A JPEG that cannot be decoded shows as black, so a camera that sends nothing else counts as covered."""

    def __init__(self, t: float, jpeg: Array, width: int, height: int) -> None:
        self.t, self._jpeg, self.width, self.height = t, jpeg, width, height

    @cached_property
    def image(self) -> Image:
        return self._decode(cv2.IMREAD_COLOR, (self.height, self.width, 3))

    @cached_property
    def thumbnail(self) -> Image:
        return self._decode(cv2.IMREAD_REDUCED_GRAYSCALE_8, self._thumbnail_shape)

    def _decode(self, flags: int, shape: tuple[int, ...]) -> Image:
        picture = cv2.imdecode(self._jpeg, flags | cv2.IMREAD_IGNORE_ORIENTATION) if self._jpeg.size else None
        return np.asarray(picture) if picture is not None and picture.shape == shape else np.zeros(shape, np.uint8)


type Grab = tuple[float, Callable[[], Frame | None]]
"""A frame's time, and a call that fetches it. The call is valid only until the next grab, and is the costly part."""
