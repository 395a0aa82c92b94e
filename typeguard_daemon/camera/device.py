"""Frames from a camera, in its fastest mode up to 100 fps."""

import math
import time
from collections.abc import Iterator

import cv2

from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.errors import TypeGuardError

_MODE = (  # In this order: drivers choose the rate from the format and size that are already set.
    (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")),
    (cv2.CAP_PROP_FRAME_WIDTH, 640),
    (cv2.CAP_PROP_FRAME_HEIGHT, 480),
    (cv2.CAP_PROP_FPS, 100),
)


class Camera:
    """Opens on the calling thread, because macOS can ask for consent only from the main one."""

    def __init__(self, device: int | str, step_s: float = 0.0) -> None:
        """A frame that comes less than `step_s` after the last one given is not decoded."""
        self._step_s = step_s
        self._camera = cv2.VideoCapture(device) if isinstance(device, int) else cv2.VideoCapture(device, cv2.CAP_V4L2)
        if not self._camera.isOpened():
            raise TypeGuardError(
                f"Camera {device} cannot be opened",
                "Plug it in, and close any program that uses it",
                code="camera_busy",
            )
        for setting, value in _MODE:
            self._camera.set(setting, value)

    def __iter__(self) -> Iterator[Frame]:
        given_t = -math.inf
        try:
            while self._camera.grab():
                t = time.monotonic()  # Before decoding, whose time varies.
                if t - given_t < self._step_s:
                    continue
                decoded, image = self._camera.retrieve()
                if decoded:
                    given_t = t
                    yield Frame(t, image)  # type: ignore[arg-type]
        finally:
            self._camera.release()
