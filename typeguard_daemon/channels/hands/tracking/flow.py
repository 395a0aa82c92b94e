"""Carries one hand's joints from frame to frame by optical flow, and says how far to doubt them."""

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.channels.hands.recording import FINGERTIPS

_PATCH_DIAGONAL = 110  # Pixels that the hand is scaled to, whatever the camera's resolution.
_MARGIN = 0.14
_WINDOW = (11, 11)
_LEVELS = 1
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.05)
_LONGEST_STEP = 0.08 * _PATCH_DIAGONAL


class Flow:
    """Starts from joints that the network found in `image`."""

    def __init__(self, image: Image, joints: Array) -> None:
        low, high = joints.min(0), joints.max(0)
        diagonal = max(float(np.hypot(*(high - low))), 8.0)
        self._shrink = diagonal / _PATCH_DIAGONAL
        self._corner = low - _MARGIN * diagonal
        width, height = ((high - low + 2 * _MARGIN * diagonal) / self._shrink).astype(int).tolist()
        self._size = (width, height)
        self._to_picture = np.c_[np.eye(2) * self._shrink, self._corner]
        self._patch = self._cut(image)
        self._points = (joints - self._corner) / self._shrink
        self._first_points = self._points
        self.doubt = 0.0
        """Roughly the error to expect, as a share of the hand's diagonal."""
        self.reliability: Array = np.ones(len(joints), np.float32)
        """A factor on each joint's score. It starts at 1, and falls as the joint travels or is lost."""

    @property
    def bend(self) -> float:
        """How far the fingertips have moved against the rest of the hand, as a share of its diagonal."""
        moves = self._points - self._first_points
        return float(np.linalg.norm(moves[FINGERTIPS] - moves.mean(0), axis=1).mean()) / _PATCH_DIAGONAL

    def follow(self, image: Image) -> Array:
        """(21, 2) pixels in the next frame."""
        patch = self._cut(image)
        points, found, _ = cv2.calcOpticalFlowPyrLK(
            self._patch, patch, self._points, self._points.copy(), winSize=_WINDOW, maxLevel=_LEVELS, criteria=_STOP
        )
        steps = points - self._points
        lengths = np.hypot(steps[:, 0], steps[:, 1])
        lost = (found[:, 0] == 0) | (lengths > _LONGEST_STEP)
        steps[lost], lengths[lost] = 0, _LONGEST_STEP / 4
        self._patch, self._points = patch, self._points + steps
        self.reliability /= 1 + lengths * (2 / _PATCH_DIAGONAL)
        self.doubt += float(lengths.mean()) / _PATCH_DIAGONAL
        return np.asarray(self._points * self._shrink + self._corner)

    def _cut(self, image: Image) -> Image:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(image, self._to_picture, self._size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY))
