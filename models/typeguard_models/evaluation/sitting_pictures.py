"""Changes to real frames: another light, other skin, other sleeves."""

from collections.abc import Callable

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.camera.region import as_complex
from typeguard_daemon.channels.hands.recording import KNUCKLES, PALM, PARENT, WRIST
from typeguard_daemon.channels.hands.sitting import unseen

Change = Callable[[Image, Array], Image]
"""A change is given a frame and the (2, 21, 2) joints that were tracked in it."""


def relit(gains_bgr: tuple[float, float, float] = (1, 1, 1), gamma: float = 1, slope: float = 0) -> Change:
    """`slope` makes one side of the picture that much brighter and the other that much darker, as a lamp does."""
    table = 255 * (np.arange(256)[:, None] / 255) ** gamma * gains_bgr

    def change(image: Image, _joints: Array) -> Image:
        lit = cv2.LUT(image, table[:, None].astype(np.float32))
        return _bytes(lit * np.linspace(1 + slope, 1 - slope, image.shape[1], dtype=np.float32)[:, None])

    return change


def pool_of_light(gains_bgr: tuple[float, float, float], radius: float) -> Change:
    """A desk lamp that lights the hands and what is near them. `radius` is a share of the picture."""

    def change(image: Image, joints: Array) -> Image:
        height, width = image.shape[:2]
        x, y = np.nan_to_num(unseen.mean(joints, (0, 1))) / (width, height)
        distance = np.hypot(np.linspace(0, 1, width) - x, np.linspace(0, 1, height)[:, None] - y)
        inside = np.interp(distance, (0.85 * radius, 1.15 * radius), (1, 0))[..., None]
        return _bytes(image * (1 + inside * np.subtract(gains_bgr, 1)))

    return change


def saturated(factor: float) -> Change:
    mixing = factor * np.eye(3) + (1 - factor) / 3
    return lambda image, _joints: np.asarray(cv2.transform(image, mixing), np.uint8)


def other_skin(gains_bgr: tuple[float, float, float]) -> Change:
    def change(image: Image, joints: Array) -> Image:
        mask = np.zeros(image.shape[:2], np.uint8)
        for hand, length in _hands(joints):
            cv2.fillConvexPoly(mask, cv2.convexHull(hand[[*PALM, 1, 2]].astype(np.int32)), (1,))
            for joint, parent in enumerate(PARENT):
                _draw(mask, as_complex(hand)[[joint, parent]], 0.13 * length)
        return _tinted(image, mask, gains_bgr)

    return change


def other_sleeves(colour_bgr: tuple[float, float, float]) -> Change:
    """Covers each forearm, from a little behind the wrist, and keeps a trace of its shading."""

    def change(image: Image, joints: Array) -> Image:
        mask = np.zeros(image.shape[:2], np.uint8)
        for hand, length in _hands(joints):
            points = as_complex(hand)
            arm = length * np.exp(1j * np.angle(points[WRIST] - points[KNUCKLES].mean()))
            _draw(mask, points[WRIST] + arm * np.array([0.35, 3]), 0.36 * length)
        return np.where(mask[..., None], _bytes(0.15 * image + 0.85 * np.array(colour_bgr)), image)

    return change


def _hands(joints: Array) -> list[tuple[Array, float]]:
    seen = joints[np.isfinite(joints).all((1, 2))]
    return [(hand, float(np.linalg.norm(hand - hand[PARENT], axis=1).sum() / 4)) for hand in seen]


def _draw(mask: Image, ends: Array, width: float) -> None:
    start, end = ((round(point.real), round(point.imag)) for point in ends.tolist())
    cv2.line(mask, start, end, (1,), max(1, round(width)))


def _tinted(image: Image, mask: Image, gains_bgr: tuple[float, float, float]) -> Image:
    return np.where(mask[..., None], _bytes(image * np.array(gains_bgr, np.float32)), image)


def _bytes(image: Array) -> Image:
    return np.asarray(image.clip(0, 255), np.uint8)


LIGHTS = {
    "dimmed": relit((0.55, 0.55, 0.55)),
    "brightened": relit((1.5, 1.5, 1.5)),
    "warm": relit((0.7, 1, 1.25)),
    "cold": relit((1.3, 1, 0.75)),
    "exposure": relit(gamma=0.65),
    "lamp": relit((1.1, 1.25, 1.4), slope=0.35),
    "desk lamp": pool_of_light((1.27, 1.45, 1.54), 0.4),
    "saturated": saturated(1.35),
}
OTHER_PEOPLE = {
    "darker skin": other_skin((0.55, 0.6, 0.7)),
    "lighter skin": other_skin((1.45, 1.35, 1.25)),
    "yellower skin": other_skin((0.78, 1, 1)),
    "blue sleeves": other_sleeves((150, 70, 40)),
    "white sleeves": other_sleeves((225, 225, 225)),
}
