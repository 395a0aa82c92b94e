"""MediaPipe's palm detector and landmark network. Both graphs take BGRA bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.camera.region import Region, as_complex
from typeguard_daemon.channels.hands.recording import JOINTS
from typeguard_daemon.channels.hands.tracking.framing import around_palm
from typeguard_daemon.inference import Network

PALM_SIDE = 192
LANDMARK_SIDE = 224
_SAME_PALM_OVERLAP = 0.3
_MOST_PALMS = 6


def _anchors(cells: int, per_cell: int) -> Array:
    rows, columns = np.divmod(np.arange(cells * cells).repeat(per_cell), cells)
    return np.asarray((columns + 0.5 + 1j * (rows + 0.5)) * PALM_SIDE / cells)


_ANCHORS = np.r_[_anchors(24, 2), _anchors(12, 6)]


def whole_picture(image: Image, scale: float = 1) -> Region:
    height, width = image.shape[:2]
    return Region(complex(width, height) / 2, complex(scale * max(width, height)))


class PalmDetector:
    def __init__(self, path: Path, provider: str) -> None:
        self._network = Network(path, provider)
        self.provider = self._network.provider

    def __call__(self, image: Image, least_logit: float = 0, view: Region | None = None) -> list[Region]:
        """Where to look for hands, the likeliest first.

        `view` is an upright square to search. Where it overhangs the picture, the edge is repeated, which gives a
        hand whose wrist is cut off something like an arm.
        """
        view, border = (view, cv2.BORDER_REPLICATE) if view else (whole_picture(image), cv2.BORDER_CONSTANT)
        boxes, logits = self._network(view.crop(image, PALM_SIDE, border)[None])
        logits = logits.ravel()
        likely = np.flatnonzero(logits > least_logit)
        likely = likely[np.argsort(-logits[likely])]
        weights, scale = 1 / (1 + np.exp(-logits[likely])), abs(view.across) / PALM_SIDE
        points = as_complex(boxes[0, likely].reshape(-1, 9, 2)) * scale  # Centre, size, wrist, then other joints.
        points[:, 0] += view.centre + (_ANCHORS[likely] - PALM_SIDE * (0.5 + 0.5j)) * scale
        squares = [Region(centre, complex(max(size.real, size.imag, 1))) for centre, size in points[:, :2].tolist()]
        regions: list[Region] = []
        left = list(range(len(squares)))
        while left and len(regions) < _MOST_PALMS:
            same = [index for index in left if squares[index].overlap(squares[left[0]]) > _SAME_PALM_OVERLAP]
            centre, size, wrist, _, knuckle = np.average(points[same, :5], 0, weights[same]).tolist()
            regions.append(around_palm(centre, max(size.real, size.imag, 1), knuckle - wrist))
            left = [index for index in left[1:] if index not in same]
        return regions


@dataclass(frozen=True)
class Sighting:
    joints: Array
    """(21, 2) pixels."""
    presence: float


class LandmarkReader:
    def __init__(self, path: Path, provider: str) -> None:
        self._network = Network(path, provider)

    def __call__(self, image: Image, regions: Sequence[Region]) -> list[Sighting]:
        """One at a time, because a batch would take as many times the working memory."""
        return [self._read(image, region) for region in regions]

    def _read(self, image: Image, region: Region) -> Sighting:
        joints, presence = self._network(region.crop(image, LANDMARK_SIDE)[None])
        points = joints.reshape(1, JOINTS, 3)[..., :2]
        return Sighting(cv2.transform(points, region.to_picture(LANDMARK_SIDE))[0], presence.item())
