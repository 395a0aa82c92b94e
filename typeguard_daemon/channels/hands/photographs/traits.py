"""What a photograph shows of a hand. Every trait is the same for a hand and for its mirror image."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.camera.photograph import read_photograph
from typeguard_daemon.camera.region import as_complex
from typeguard_daemon.channels.hands.colour import to_bgr
from typeguard_daemon.channels.hands.photographs import fingers
from typeguard_daemon.channels.hands.recording import PARENT, WRIST
from typeguard_daemon.channels.hands.tracking.sampling import on_bones, tones_at
from typeguard_daemon.channels.hands.tracking.still import StillTracker

_MIDDLE = np.linspace(-0.04, 0.04, 5) * fingers.LENGTH
"""Samples across a bone that stay clear of the finger's edges."""

_tracker = cache(StillTracker)


@dataclass(frozen=True)
class PhotographedHand:
    traits: dict[str, Array]
    thumb_on_left: bool
    """Whether the thumb is on the left when the fingers point up. It tells the two hands apart."""


@dataclass(frozen=True)
class Photograph:
    hands: tuple[PhotographedHand, ...]


def read_hand_photograph(path: Path) -> Photograph:
    image = read_photograph(path)
    return Photograph(tuple(measure(image, joints) for joints in _tracker()(image)))


def measure(image: Image, joints: Array) -> PhotographedHand:
    points = as_complex(joints)
    bones = np.abs(points - points[PARENT])[1:] + 1
    length = float(bones.reshape(5, 4)[1:, 1:].sum(1).mean())
    thumb_on_left = bool(((points[17] - points[5]) * (points[9] - points[WRIST]).conjugate()).imag > 0)
    reaches = np.log(np.abs(points[8::4] - points[6::4]) + 1)
    traits = {"size": np.log([length / max(image.shape[:2])]), "lengths": reaches - reaches.mean()}
    # A large picture is shrunk first, so that fine detail means the same at any resolution.
    shrink = min(1.0, fingers.LENGTH / length)
    image = np.asarray(cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA), np.uint8)
    step = length * shrink / fingers.LENGTH * (1 if thumb_on_left else -1)
    return PhotographedHand(traits | _surface(image, (points + 0.5 + 0.5j) * shrink - 0.5 - 0.5j, step), thumb_on_left)


def _surface(image: Image, points: Array, step: float) -> dict[str, Array]:
    """`step` is the pixels to one sample, and is negative to mirror the hand."""
    knuckles, middles, lasts, tips = points[5:].reshape(4, 4).T

    def strip(starts: Array, ends: Array, first: float, last: float) -> Array:
        return tones_at(image, on_bones(starts, ends, np.linspace(first, last, 16), _MIDDLE * step))

    def typical(*strips: Array) -> Array:
        return np.asarray(np.median(np.reshape(strips, (-1, 3)), 0))

    back, creases = strip(points[[WRIST] * 4], knuckles, 0.4, 0.85), strip(middles, lasts, -0.35, 0.35)
    skin = typical(strip(knuckles, middles, 0, 1), strip(middles, lasts, 0, 1))
    return {
        "skin": _lab((typical(back) + skin) / 2),
        "knuckles": np.r_[typical(creases) - skin, typical(strip(lasts, tips, 0, 0.35)) - skin],
        "nails": typical(strip(lasts, tips, 0.65, 0.95)) - skin,
        "texture": np.log(np.add([_grain(back), creases[..., 0].mean(2).std(1).mean()], 1e-3)),
        "widths": np.log(fingers.widths(fingers.straightened(image, points, step))[1:]),
        "patterns": fingers.patterns(image, points, step),
    }


def _lab(tone: Array) -> Array:
    """Skin is compared in CIELAB. In tones, one person's two hands would differ more the darker they are."""
    bgr = to_bgr(tone).astype(np.float32) / 255
    return np.asarray(cv2.cvtColor(bgr[None, None], cv2.COLOR_BGR2Lab)[0, 0])


def _grain(strips: Array) -> float:
    """Hair, pores and veins, as the mean contrast of fine detail."""
    return float(np.mean([np.abs(strip - cv2.GaussianBlur(strip, (0, 0), 1.5))[..., 0] for strip in strips]))
