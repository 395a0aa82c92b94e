"""Simulated faults of a laptop's camera, applied to a photograph with one face in it."""

from collections.abc import Callable

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image


def _dim(picture: Image, _points: Array) -> Array:
    return np.asarray(0.3 * picture + np.random.default_rng(0).normal(0, 5, picture.shape))


def _shaken(picture: Image, points: Array) -> Array:
    return cv2.blur(picture, (round(np.ptp(points.real) / 10), 1))


def _further(picture: Image, points: Array) -> Array:
    """Shrinks the face until it is only just large enough for a glance to judge."""
    height, width = picture.shape[:2]
    shrink = cv2.getRotationMatrix2D((width / 2, height / 2), 0, 0.23 * height / np.ptp(points.real))
    return cv2.warpAffine(picture, shrink, (width, height), borderMode=cv2.BORDER_REPLICATE)


def _hiding(landmarks: list[int], grey: int) -> Callable[[Image, Array], Array]:
    def hide(picture: Image, points: Array) -> Array:
        outline = cv2.convexHull(np.c_[points.real, points.imag][landmarks].astype(np.int32))
        return cv2.fillConvexPoly(picture.copy(), outline, (grey, grey, grey))

    return hide


CONDITIONS: dict[str, Callable[[Image, Array], Array]] = {
    "As taken": lambda picture, _points: picture,
    "Dim and noisy": _dim,
    "Blurred by motion": _shaken,
    "Nearly a metre away": _further,
    "Mouth and chin hidden": _hiding([164, 207, 427, 172, 397, 149, 378, 152], 150),
    "Mask over nose and mouth": _hiding([195, 93, 323, 172, 397, 149, 378, 152], 210),
}
"""Each function takes the picture and its face's landmarks, whose pixel positions are complex numbers: x + iy."""
