"""Frames from a camera, in its fastest mode up to 100 fps."""

import time
from collections.abc import Iterator
from functools import partial

import cv2

from typeguard_daemon.camera.frame import Frame, Grab, JpegFrame
from typeguard_daemon.desktop import cameras
from typeguard_daemon.errors import TypeGuardError

MOTION_JPEG = cv2.VideoWriter.fourcc(*"MJPG")
_WIDTH, _HEIGHT, _FPS = 640, 480, 100
_MODE = (  # In this order: drivers choose the rate from the format and size that are already set.
    (cv2.CAP_PROP_FOURCC, MOTION_JPEG),
    (cv2.CAP_PROP_FRAME_WIDTH, _WIDTH),
    (cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT),
    (cv2.CAP_PROP_FPS, _FPS),
)


class Camera:
    """Opens on the calling thread, because macOS can ask for consent only from the main one."""

    def __init__(self, device: int | str) -> None:
        with cameras.holding_mode(device, _WIDTH, _HEIGHT, _FPS):
            camera = cv2.VideoCapture(device) if isinstance(device, int) else cv2.VideoCapture(device, cv2.CAP_V4L2)
            if not camera.isOpened():
                raise TypeGuardError(
                    f"Camera {device} cannot be opened",
                    "Plug it in, and close any program that uses it",
                    code="camera_busy",
                )
            for setting, value in _MODE:
                camera.set(setting, value)
        # Only V4L2 tells the camera's own format. Windows accepts the same setting, and gives raw bytes of any kind.
        self._undecoded = (
            camera.getBackendName() == "V4L2"
            and camera.get(cv2.CAP_PROP_FOURCC) == MOTION_JPEG
            and camera.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        )
        self._size = int(camera.get(cv2.CAP_PROP_FRAME_WIDTH)), int(camera.get(cv2.CAP_PROP_FRAME_HEIGHT))
        self._camera = camera

    def grabs(self) -> Iterator[Grab]:
        try:
            while self._camera.grab():
                t = time.monotonic()  # Before decoding, whose time varies.
                yield t, partial(self._retrieve, t)
        finally:
            self._camera.release()

    def _retrieve(self, t: float) -> Frame | None:
        retrieved, picture = self._camera.retrieve()
        if not retrieved:
            return None
        return JpegFrame(t, picture, *self._size) if self._undecoded else Frame(t, picture)
