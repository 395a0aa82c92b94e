"""Reads colours at places on a hand."""

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.channels.hands.colour import tones


def colours_at(image: Image, points: Array) -> Array:
    """(..., 3) BGR at `points` (...), which are complex pixels. Outside the picture the nearest edge is read."""
    flat = points.reshape(-1, points.shape[-1])
    x, y = flat.real.astype(np.float32), flat.imag.astype(np.float32)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(*points.shape, 3)


def tones_at(image: Image, points: Array) -> Array:
    return tones(colours_at(image, points))


def on_bones(starts: Array, ends: Array, along: Array, across: Array) -> Array:
    """(..., along, across) complex points: `along` in shares of each bone, and `across` in pixels to its side."""
    bones = (ends - starts)[..., None, None]
    return np.asarray(starts[..., None, None] + bones * along[:, None] + 1j * np.exp(1j * np.angle(bones)) * across)
