"""Finds the faces in a picture, aligns them, and describes each by numbers alone."""

from dataclasses import dataclass

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.camera.region import Region
from typeguard_daemon.checks.face.networks import ENCODER_SIDE, LANDMARK_MARGIN, FaceNetworks, crop

_MOST_DESCRIBED = 3
_ALIGNED_LANDMARKS = [33, 133, 362, 263, 2]
"""The four corners of the eyes from left to right, and the base of the nose."""
_ALIGNED_PLACES = (
    np.array([0.1206 + 0.2137j, 0.3341 + 0.2291j, 0.6461 + 0.2290j, 0.8596 + 0.2135j, 0.4901 + 0.6278j]) - (0.5 + 0.5j)
) / 1.5
"""Where dlib's encoder expects those landmarks, in a square of side 1 around zero. 1.5 allows for its margin."""
_CHEEKS, _FOREHEAD_AND_CHIN = [234, 454], [10, 152]
_INNER_FACE = np.s_[35:125, 35:115]
_MOST_TURN, _LEAST_BRIGHTNESS, _LEAST_SHARPNESS = 30, 15, 2


@dataclass(frozen=True)
class Face:
    size: float
    """The face's width over the picture's shorter side. It is about 0.35 at arm's length."""
    embedding: Array | None = None
    """None if the face could not be aligned, as in profile, or was not among the largest few."""
    turn: float = 0
    """Degrees between where the face points and the camera."""
    brightness: float = 0
    """The median grey level of the inner face."""
    sharpness: float = 0
    """The inner face's fine detail over its coarse detail."""
    whole: bool = False
    """Whether all of the face is inside the picture."""

    @property
    def clear(self) -> bool:
        """Whether it is seen well enough to enrol, or to count against the owner."""
        lit_and_sharp = self.brightness >= _LEAST_BRIGHTNESS and self.sharpness >= _LEAST_SHARPNESS
        return self.embedding is not None and self.whole and self.turn <= _MOST_TURN and lit_and_sharp


def aligned_region(points: Array) -> Region:
    """The square that brings the eyes and nose nearest to their places, by least squares."""
    across, centre = np.polyfit(_ALIGNED_PLACES, points[_ALIGNED_LANDMARKS], 1)
    return Region(complex(centre), complex(across))


def _width_and_turn(points: Array, depths: Array) -> tuple[float, float]:
    spatial = np.c_[points.real, points.imag, depths]
    across = np.subtract(*spatial[_CHEEKS])
    normal = np.cross(across, np.subtract(*spatial[_FOREHEAD_AND_CHIN]))
    return float(np.linalg.norm(across)), float(np.degrees(np.arctan2(np.hypot(*normal[:2]), abs(normal[2]))))


def _sharpness(grey: Array) -> float:
    """The lesser of across and down, because motion blurs one way. Smoothing keeps noise from passing for detail."""
    fine, coarse = (cv2.GaussianBlur(grey.astype(np.float32), (0, 0), sigma) for sigma in (1, 3))
    return float(min(np.diff(fine, 2, axis).std() / (np.diff(coarse, 2, axis).std() + 1e-3) for axis in (0, 1)))


def _describe(networks: FaceNetworks, image: Image, region: Region) -> Face | None:
    found = networks.landmarks(image, region)
    if found is None:
        return None
    points, depths = found
    width, turn = _width_and_turn(points, depths)
    aligned = crop(image, aligned_region(points), ENCODER_SIDE)
    grey = cv2.cvtColor(aligned[_INNER_FACE], cv2.COLOR_BGRA2GRAY)
    pixels = np.c_[points.imag, points.real]
    return Face(
        size=width / min(image.shape[:2]),
        embedding=networks.embed(aligned),
        turn=turn,
        brightness=float(np.median(grey)),
        sharpness=_sharpness(grey),
        whole=bool(((pixels >= 0) & (pixels < image.shape[:2])).all()),
    )


def find_faces(networks: FaceNetworks, image: Image, thorough: bool = True) -> list[Face]:
    """Every face, the largest first. Only the first few are described, because that is the costly step."""
    faces = []
    for rank, region in enumerate(networks.detect(image, thorough)):
        described = _describe(networks, image, region) if rank < _MOST_DESCRIBED else None
        faces.append(described or Face(abs(region.across) / LANDMARK_MARGIN / min(image.shape[:2])))
    return sorted(faces, key=lambda face: -face.size)
