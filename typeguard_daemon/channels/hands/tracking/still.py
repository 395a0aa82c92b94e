"""Finds hands in one photograph, more exactly than there is time for in a video."""

import cmath

import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.camera.region import Region
from typeguard_daemon.channels.hands.tracking.framing import around_joints
from typeguard_daemon.channels.hands.tracking.networks import LandmarkReader, PalmDetector, whole_picture
from typeguard_daemon.inference import CPU
from typeguard_weights import WEIGHTS

_PALM_LOGIT = -1.0
_PRESENT = 0.5
_SAME_HAND_OVERLAP = 0.5
_FRAMINGS = (cmath.rect(0.95, -0.15), cmath.rect(1.1, 0.15))
"""Each scales and turns the crop. The network errs differently in each, so the mean is steadier."""


class StillTracker:
    def __init__(self) -> None:
        self._find_palms = PalmDetector(WEIGHTS / "palm.onnx", CPU)
        self._read = LandmarkReader(WEIGHTS / "landmarks.onnx", CPU)

    def __call__(self, image: Image) -> list[Array]:
        """(21, 2) pixels for each of up to two hands."""
        whole = whole_picture(image)
        regions = self._hands_in(image, self._find_palms(image, _PALM_LOGIT)) or self._hands_filling(image, whole)
        for half in _halves(image):
            if len(regions) < 2 and all(abs(region.centre - half.centre) > abs(half.across) / 2 for region in regions):
                found = self._hands_in(image, self._find_palms(image, _PALM_LOGIT, half))
                regions += _apart(found or self._hands_filling(image, half), regions)
        return [self._steady_joints(image, region) for region in regions[:2]]

    def _hands_filling(self, image: Image, view: Region) -> list[Region]:
        """The palm detector misses a hand that fills the view, or whose wrist is cut off."""
        turned = [Region(view.centre, view.across * scale * 1j**turn) for scale in (1, 0.6) for turn in range(4)]
        return self._hands_in(image, self._hands_in(image, turned))

    def _hands_in(self, image: Image, guesses: list[Region]) -> list[Region]:
        regions: list[Region] = []
        for seen in sorted(self._read(image, guesses), key=lambda seen: -seen.presence):
            if seen.presence >= _PRESENT:
                regions += _apart([around_joints(seen.joints)], regions)
        return regions

    def _steady_joints(self, image: Image, region: Region) -> Array:
        """The hand is also read in a mirror, so that a left and a right hand get the same treatment."""
        last_column = image.shape[1] - 1
        mirrored = Region(last_column - region.centre.conjugate(), region.across.conjugate())
        plain, flipped = (
            np.mean(
                [seen.joints for seen in self._read(picture, [Region(at.centre, at.across * f) for f in _FRAMINGS])], 0
            )
            for picture, at in ((image, region), (np.ascontiguousarray(image[:, ::-1]), mirrored))
        )
        return np.asarray((plain + flipped * [-1, 1] + [last_column, 0]) / 2)


def _halves(image: Image) -> list[Region]:
    """A square on each half of the picture. Two hands side by side are often too small to be found in the whole."""
    height, width = image.shape[:2]
    centre, step = complex(width, height) / 2, width / 4 if width >= height else 1j * height / 4
    return [Region(centre + way * step, complex(max(min(width, height), 2 * abs(step)))) for way in (-1, 1)]


def _apart(found: list[Region], known: list[Region]) -> list[Region]:
    return [region for region in found if all(region.overlap(other) < _SAME_HAND_OVERLAP for other in known)]
