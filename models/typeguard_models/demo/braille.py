"""Tracked hands as text. Each Braille character is two dots wide and four high."""

import cv2
import numpy as np

from typeguard_daemon.channels.hands.recording import PARENT, HandFrame
from typeguard_models.simulator.camera import Camera

BLANK = 0x2800
DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
"""What each dot adds to BLANK, by row and column."""
COLUMNS, ROWS = 50, 12
_VIEW_WIDTH, _VIEW_CENTRE = 0.74, (0.5, 0.53)
"""The part of the picture that is shown, in shares of its size."""


def hands_as_text(frame: HandFrame | None) -> list[str]:
    dots = np.zeros((4 * ROWS, 2 * COLUMNS), np.uint8)
    scale, centre = 2 * COLUMNS / (_VIEW_WIDTH * Camera.width), np.multiply(_VIEW_CENTRE, (Camera.width, Camera.height))
    for joints in frame.joints[..., :2] if frame else ():
        if np.isfinite(joints).all():
            points = np.rint((joints - centre) * scale + (COLUMNS, 2 * ROWS)).astype(int).tolist()
            for point, parent in zip(points, PARENT, strict=True):
                cv2.line(dots, point, points[parent], (1,))
    codes = np.einsum("rycx,yx->rc", dots.reshape(ROWS, 4, COLUMNS, 2), DOT_BITS)
    return ["".join(chr(BLANK + code) if code else " " for code in row) for row in codes.tolist()]
