"""One camera frame, reduced to what a glance or an enrolment needs of it. No pixel is kept."""

from dataclasses import dataclass

import cv2
import numpy as np

from typeguard_daemon.arrays import Image
from typeguard_daemon.checks.face.faces import Face, find_faces
from typeguard_daemon.checks.face.networks import FaceNetworks

_NEAR_SIZE = 0.2
"""The `Face.size` of someone about one metre from a laptop's camera."""
_AS_NEAR = 0.8
_THUMBNAIL = (80, 60)
_LEAST_EDGE, _LEAST_ROOM_LIGHT = 3, 40  # Grey levels.


@dataclass(frozen=True)
class View:
    faces: tuple[Face, ...] = ()
    blind: bool = False
    """The frame is dark or covered, so it does not show whether anyone is there."""

    @property
    def near(self) -> list[Face]:
        """The faces within reach of the keyboard."""
        return [face for face in self.faces if face.size >= _NEAR_SIZE]

    @property
    def in_front(self) -> list[Face]:
        """The nearest face within reach, and any that is beside it and not behind it."""
        return [face for face in self.near if face.size >= _AS_NEAR * max(other.size for other in self.faces)]


def view_of(networks: FaceNetworks, frame: Image, thorough: bool = True) -> View:
    small = cv2.resize(frame, _THUMBNAIL, interpolation=cv2.INTER_AREA)
    grey = np.atleast_3d(small).mean(2, dtype=np.float32)
    # A finger or tape on the lens may glow, but it has no edges.
    if np.percentile(np.abs(grey - cv2.GaussianBlur(grey, (0, 0), 1.5)), 99) < _LEAST_EDGE:
        return View(blind=True)
    view = View(tuple(find_faces(networks, frame, thorough)))
    return View(blind=True) if not view.near and np.median(grey) < _LEAST_ROOM_LIGHT else view
