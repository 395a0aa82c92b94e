"""What a camera's picture says about the camera: whether it is covered, frozen or moved."""

from collections import deque
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.errors import TypeGuardError

LOOK_EVERY_S = 0.5
FROZEN_AFTER_S = 3.0
DARK = 0.05
_WIDTH, _HEIGHT, _TILES = 64, 48, 4
_LOOKS_PER_SCENE = 3
_TEXTURE = 1.5  # Grey levels. A flatter tile shows only noise.
_TILE_MATCH = 0.6
_MATCHING_SHARE = 0.2  # Other hands and sleeves may hide most of the desk, so few matching tiles are enough.

COVERED = TypeGuardError("The camera's picture is dark", "Uncover the lens, or add light", code="camera_dark")
FROZEN = TypeGuardError(
    "The camera's picture is frozen", "Unplug the camera and plug it in again", code="camera_frozen"
)


def _thumbnail(frame: Frame) -> Image:
    return np.asarray(cv2.resize(frame.thumbnail, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA))


def scene_of(images: Iterable[Image]) -> Array:
    return _scene([_thumbnail(Frame(0, image)) for image in images])


def _scene(thumbnails: Sequence[Array]) -> Array:
    """(48, 64) edges of what stayed still. Subtracting a blurred copy removes most of the effect of the light."""
    still = np.median(thumbnails, axis=0).astype(np.float32)
    return np.asarray(still - cv2.GaussianBlur(still, (0, 0), 2))


def _tiles(scene: Array) -> Array:
    tiles = scene.reshape(_TILES, _HEIGHT // _TILES, _TILES, -1).swapaxes(1, 2).reshape(_TILES**2, -1)
    return np.asarray(tiles - tiles.mean(1, keepdims=True))


def same_view(enrolled: Array, scene: Array) -> bool:
    """True also when the enrolled view is too plain to tell: only evidence of a move excuses the hands."""
    before, after = _tiles(enrolled), _tiles(scene)
    textured = before.std(1) > _TEXTURE
    likeness = (before * after).mean(1) / (before.std(1) * after.std(1) + 1e-6)
    return bool((likeness[textured] > _TILE_MATCH).sum() >= _MATCHING_SHARE * textured.sum())


class Picture:
    """Looks at one opening of a camera, twice a second."""

    def __init__(self) -> None:
        self._thumbnails: deque[Array] = deque(maxlen=9)
        self._looked_at = self._changed_at = -np.inf
        self._looks = 0
        self._pixels: Array | None = None
        self.has_changed = False
        """Whether two looks have differed, which shows that the camera is not frozen."""
        self.light = 0.0
        self.problem: TypeGuardError | None = None
        self.scene: Array | None = None

    def look(self, frame: Frame) -> None:
        if frame.t - self._looked_at < LOOK_EVERY_S:
            return
        t = self._looked_at = frame.t
        pixels = frame.thumbnail
        if self._pixels is None or not np.array_equal(pixels, self._pixels):  # Noise changes a live picture.
            self._changed_at, self.has_changed = t, self._pixels is not None
        self._pixels = pixels
        thumbnail = _thumbnail(frame)
        self.light = cv2.mean(thumbnail)[0] / 255
        if self.light < DARK and np.percentile(thumbnail, 99) / 255 < 2 * DARK:
            self.problem = COVERED
            return
        self.problem = FROZEN if t - self._changed_at > FROZEN_AFTER_S else None
        self._thumbnails.append(thumbnail)
        self._looks += 1
        if self._looks % _LOOKS_PER_SCENE == 0:
            self.scene = _scene(self._thumbnails)
