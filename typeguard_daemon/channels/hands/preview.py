"""The camera's picture for the wizard."""

from typing import Any

import numpy as np

from typeguard_daemon.camera.preview import as_jpeg
from typeguard_daemon.channels.hands.camera_thread import CameraThread


def preview(camera: CameraThread) -> dict[str, Any] | None:
    """The newest picture as JPEG, with each hand's joints as fractions of its width and height."""
    if (latest := camera.show()) is None:
        return None
    image, hands = latest[0].image, latest[1]
    height, width = image.shape[:2]
    joints = [(hand[:, :2] / [width, height]).round(4).tolist() for hand in hands.joints if np.isfinite(hand).all()]
    return {"t": hands.t, "jpeg": as_jpeg(image), "hands": joints}
