"""One picture from a camera or a video. A camera's JPEG is decoded only when it is looked at, and only as needed."""

import math
from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image

THUMBNAIL_SHRINK = 8
_GREY_BY_SHRINK = {
    1: cv2.IMREAD_GRAYSCALE,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}


class Frame:
    """`t` is in seconds, and `image` is BGR."""

    def __init__(self, t: float, image: Image) -> None:
        self.t, self._image = t, image

    @property
    def image(self) -> Image:
        return self._image

    @property
    def width(self) -> int:
        return int(self.image.shape[1])

    @cached_property
    def thumbnail(self) -> Image:
        """Grey, with one pixel for each square of THUMBNAIL_SHRINK."""
        grey = cv2.cvtColor(self.image, cv2.COLOR_BGR2GRAY)
        size = [math.ceil(side / THUMBNAIL_SHRINK) for side in grey.shape[::-1]]
        return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA))

    def grey_patch(self, corner: Array, shrink: float, size: tuple[int, int]) -> Image:
        """`size` pixels from `corner` on, each `shrink` pixels of the picture from the next."""
        return np.asarray(cv2.cvtColor(_cut(self.image, corner, shrink, size), cv2.COLOR_BGR2GRAY))


class JpegFrame(Frame):
    """A JPEG that cannot be decoded shows as black, so a camera that sends nothing else counts as covered."""

    def __init__(self, t: float, jpeg: Array, width: int, height: int) -> None:
        self.t, self._jpeg, self._size = t, jpeg, (height, width)
        self._decoded: Image | None = None
        self._greys: dict[int, Image] = {}

    @property
    def image(self) -> Image:
        if self._decoded is None:
            self._decoded = self._decode(cv2.IMREAD_COLOR, (*self._size, 3))
        return self._decoded

    @property
    def width(self) -> int:
        return self._size[1]

    @cached_property
    def thumbnail(self) -> Image:
        return self._grey(THUMBNAIL_SHRINK)

    def grey_patch(self, corner: Array, shrink: float, size: tuple[int, int]) -> Image:
        if self._decoded is not None:
            return super().grey_patch(corner, shrink, size)
        coarsest = max((by for by in _GREY_BY_SHRINK if by <= 1.25 * shrink), default=1)
        by = max((by for by in self._greys if by <= coarsest), default=coarsest)
        # A reduced pixel lies at the centre of those that it stands for.
        return _cut(self._grey(by), (corner + 0.5) / by - 0.5, shrink / by, size)

    def _grey(self, shrink: int) -> Image:
        if shrink not in self._greys:
            shape = tuple(math.ceil(side / shrink) for side in self._size)
            self._greys[shrink] = self._decode(_GREY_BY_SHRINK[shrink], shape)
        return self._greys[shrink]

    def _decode(self, flags: int, shape: tuple[int, ...]) -> Image:
        picture = cv2.imdecode(self._jpeg, flags | cv2.IMREAD_IGNORE_ORIENTATION) if self._jpeg.size else None
        return np.asarray(picture) if picture is not None and picture.shape == shape else np.zeros(shape, np.uint8)


type Grab = tuple[float, Callable[[], Frame | None]]
"""A frame's time, and a call that fetches it. The call is valid only until the next grab, and is the costly part."""


def _cut(image: Image, corner: Array, shrink: float, size: tuple[int, int]) -> Image:
    to_picture = np.array([[shrink, 0, corner[0]], [0, shrink, corner[1]]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(image, to_picture, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))
