"""Cameras by their device paths, as Media Foundation lists them. Its list has no infrared cameras."""

import re
from contextlib import nullcontext

from cv2_enumerate_cameras import enumerate_cameras

from typeguard_daemon.desktop.values import Camera
from typeguard_daemon.desktop.windows.win32 import registry_value, winreg
from typeguard_daemon.errors import TypeGuardError

_MEDIA_FOUNDATION = 1400
"""Added to a camera's number, it keeps OpenCV from trying DirectShow too, where that number may be another camera."""
# These parts are cut from a device path. What is left is not a path, so testing it as a video file opens no device.
_SAME_FOR_ALL = re.compile(r"^\\\\\?\\|#\{[-0-9a-f]+\}|\\global$")
_CONSENT = r"SOFTWARE\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"


def list_cameras() -> list[Camera]:
    return [
        Camera(_SAME_FOR_ALL.sub("", found.path.lower()) or found.name, found.name, _MEDIA_FOUNDATION + found.index)
        for found in enumerate_cameras(_MEDIA_FOUNDATION)
    ]


def named(name: str) -> Camera | None:
    return next((camera for camera in list_cameras() if name in {camera.name, camera.label}), None)


def require_consent() -> None:
    """Settings has a switch for the computer, one for the user, and one for desktop apps. Windows never asks."""
    for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
        if any(registry_value(root, key, "Value") == "Deny" for key in (_CONSENT, rf"{_CONSENT}\NonPackaged")):
            remedy = "Let desktop apps use it under Settings, Privacy, Camera"
            raise TypeGuardError("Windows does not let the camera be used", remedy, code="camera_not_allowed")


def holding_mode(device: int | str, width: int, height: int, fps: float) -> nullcontext[None]:
    return nullcontext()
