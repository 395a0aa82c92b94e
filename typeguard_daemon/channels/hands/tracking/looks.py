"""Samples how the tracked hands look, and how the rest of the picture is lit."""

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.camera.region import as_complex
from typeguard_daemon.channels.hands.recording import (
    CELLS,
    GRID_COLUMNS,
    GRID_ROWS,
    KNUCKLES,
    PARENT,
    SPOTS,
    WRIST,
    Look,
)
from typeguard_daemon.channels.hands.tracking.sampling import colours_at

_LEAST_SCORE = 0.5
_OVEREXPOSED = 235  # A cell this bright cannot show that the light has grown stronger.
_ARM_LENGTHS = np.linspace(-0.6, 2.4, 7)
_ARM_RADIUS = 0.45  # Hand lengths, as are all lengths along the arm.


def _on_fingers(bone: int, first: float, last: float) -> Array:
    """(12, 21) weights of the joints, for three points along one bone of each finger."""
    ends, along = np.add(KNUCKLES, bone).repeat(3), np.tile(np.linspace(first, last, 3), 4)[:, None]
    return np.asarray(np.eye(len(PARENT))[ends] * along + np.eye(len(PARENT))[np.take(PARENT, ends)] * (1 - along))


def _on_arm(first: float, last: float) -> Array:
    """(12) complex steps from the wrist."""
    return np.asarray((np.linspace(first, last, 4)[:, None] + [-0.06j, 0, 0.06j]).ravel())


_ON_HAND = {
    "back": _on_fingers(0, 0.45, 0.85),
    "fingers": _on_fingers(2, 0.1, 0.9),
    "rings": _on_fingers(1, 0.4, 0.6),
    "nails": _on_fingers(3, 0.7, 0.95),
}
_ON_ARM = {"watch": _on_arm(0.05, 0.2), "cuff": _on_arm(0.25, 0.5), "sleeve": _on_arm(0.55, 0.95)}
_WEIGHTS = np.array([_ON_HAND.get(spot, np.eye(len(PARENT))[[WRIST] * 12]) for spot in SPOTS])
_STEPS = np.array([_ON_ARM.get(spot, np.zeros(12)) for spot in SPOTS])
_RINGS = SPOTS.index("rings")


def look_at(image: Image, joints: Array, score: Array) -> Look:
    """`joints` is (2, 21, 2) pixels, and holds at least one hand. A hand that is poorly tracked is not sampled."""
    height, width = image.shape[:2]
    seen = np.isfinite(joints[:, 0, 0])
    points = as_complex(joints[seen])
    lengths = np.abs(points - points[:, PARENT]).sum(1) / 4
    arms = lengths * np.exp(1j * np.angle(points[:, WRIST] - points[:, KNUCKLES].mean(1)))
    places = np.moveaxis(_WEIGHTS @ points.T, -1, 0) + arms[:, None, None] * _STEPS
    samples = np.sort(colours_at(image, places), 2)
    typical = samples[:, :, 4:8].mean(2)
    typical[:, _RINGS] = samples[:, _RINGS].mean(1)  # A ring covers few of the points.
    inside = (places.real >= 0) & (places.real < width) & (places.imag >= 0) & (places.imag < height)
    spots = np.full((2, len(SPOTS), 3), np.nan, np.float32)
    spots[seen] = np.where(inside.mean(2, keepdims=True) >= 0.5, typical, np.nan)
    spots[score.mean(1) < _LEAST_SCORE] = np.nan
    centres = np.full((2, len(SPOTS)), np.nan, complex)
    centres[seen] = places.real.mean(2) / width + 1j * places.imag.mean(2) / height
    backdrop = _backdrop(image, points[:, [WRIST]] + arms[:, None] * _ARM_LENGTHS, _ARM_RADIUS * lengths)
    return Look(spots, centres, backdrop)


def _backdrop(image: Image, arms: Array, radii: Array) -> Array:
    height, width = image.shape[:2]
    sparse = cv2.resize(image, (4 * GRID_COLUMNS, 4 * GRID_ROWS), interpolation=cv2.INTER_LINEAR)
    cells = cv2.resize(sparse, (GRID_COLUMNS, GRID_ROWS), interpolation=cv2.INTER_AREA).reshape(-1, 3)
    centres = CELLS.real * width + 1j * CELLS.imag * height
    covered = (np.abs(centres - arms[..., None]) < radii[:, None, None]).any((0, 1))
    return np.where((covered | (cells.mean(1) > _OVEREXPOSED))[:, None], np.float32(np.nan), cells)
