"""MediaPipe's face detector and landmark network, and dlib's encoder. All three graphs take BGRA bytes."""

from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.camera.region import Region, as_complex
from typeguard_daemon.desktop import process
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.inference import Network

DETECTOR_SIDE = 128
LANDMARK_SIDE = 192
ENCODER_SIDE = 150
EMBEDDING_SIZE = 128
_SAME_FACE_OVERLAP = 0.3
LANDMARK_MARGIN = 1.5


def _anchors() -> Array:
    """The centre of the grid cell behind each of the detector's 896 guesses, in a square of side 1 around zero."""
    grids = [(np.indices((cells, cells)).T.reshape(-1, 2) + 0.5) / cells - 0.5 for cells in (16, 8)]
    return as_complex(np.r_[grids[0].repeat(2, 0), grids[1].repeat(6, 0)])


_ANCHORS = _anchors()


def crop(image: Image, region: Region, side: int) -> Image:
    """A square of the picture, black outside it. Pixels are averaged when it shrinks, which removes sensor noise."""
    factor = min(max(int(abs(region.across) / side), 1), 4)
    # A pixel of the result lies at the middle of those that it averages, and not at the first of them.
    centred = Region(region.centre - region.across * (1 + 1j) * (factor - 1) / (2 * factor * side), region.across)
    square = centred.crop(image, side * factor, cv2.BORDER_CONSTANT)
    return np.asarray(cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA))


class FaceNetworks:
    """Each network loads on first use. Several threads may use them at once."""

    def __init__(self, weights: Path) -> None:
        self._weights = weights

    @cached_property
    def _detector(self) -> Network:
        return self._load("detector")

    @cached_property
    def _landmarks(self) -> Network:
        return self._load("landmarks")

    @cached_property
    def _encoder(self) -> Network:
        return self._load("encoder")

    def _load(self, name: str) -> Network:
        path = self._weights / f"face-{name}.onnx"
        try:
            network = Network(path)
        except Exception as error:  # onnxruntime's errors share no other base.
            raise TypeGuardError(
                f"{path} cannot be loaded ({error})", "Reinstall TypeGuard", code="bad_weights"
            ) from error
        process.release_memory()  # Loading makes copies of the weights and frees them.
        return network

    def detect(self, image: Image, thorough: bool = True) -> list[Region]:
        """A square around each face, the largest first, framed for `landmarks`.

        Unless `thorough`, it looks for small faces only if it finds no large one.
        """
        short, long = sorted(image.shape[:2])
        corner = complex(*image.shape[1::-1])
        guesses = self._guess(image, Region(corner / 2, long))
        if short < long and (thorough or not guesses):
            # The detector sees 128 pixels, and misses small faces in a wide picture. So each end is searched by itself.
            for centre in ((1 + 1j) * short / 2, corner - (1 + 1j) * short / 2):
                guesses += self._guess(image, Region(centre, short))
        # It also misses a face that fills the picture, which a wider margin makes smaller.
        guesses = guesses or self._guess(image, Region(corner / 2, 2 * long))
        faces: list[Region] = []
        for _, face in sorted(guesses, key=lambda guess: -guess[0]):
            if all(face.overlap(likelier) < _SAME_FACE_OVERLAP for likelier in faces):
                faces.append(face)
        return sorted(faces, key=lambda face: -abs(face.across))

    def _guess(self, image: Image, view: Region) -> list[tuple[float, Region]]:
        """The log odds and place of each likely face in the view. One face gives several."""
        boxes, logits = self._detector(crop(image, view, DETECTOR_SIDE)[None])
        likely = logits.ravel() > 0
        centre, size, eye, other_eye = as_complex(boxes[0, likely, :8].reshape(-1, 4, 2)).T / DETECTOR_SIDE
        centres = view.centre + (_ANCHORS[likely] + centre) * view.across
        acrosses = LANDMARK_MARGIN * size.real * np.exp(1j * np.angle(other_eye - eye)) * view.across
        return list(
            zip(
                logits.ravel()[likely].tolist(),
                map(Region, centres.tolist(), acrosses.tolist(), strict=True),
                strict=True,
            )
        )

    def landmarks(self, image: Image, region: Region) -> tuple[Array, Array] | None:
        """468 points as complex pixels, and their depths in pixels. None if the region holds no face after all."""
        points, presence = self._landmarks(crop(image, region, LANDMARK_SIDE)[None])
        if presence.item() < 0:
            return None
        points = points.reshape(-1, 3) / LANDMARK_SIDE
        return region.centre + (as_complex(points) - (0.5 + 0.5j)) * region.across, points[:, 2] * abs(region.across)

    def embed(self, aligned: Image) -> Array:
        return np.asarray(self._encoder(aligned[None])[0][0])


@lru_cache(maxsize=1)
def kept_networks(weights: Path) -> FaceNetworks:
    """The daemon keeps them between glances, because loading them costs more CPU than a glance at the owner."""
    return FaceNetworks(weights)
