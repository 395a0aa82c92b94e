"""Converts between the camera names in settings and profiles, and what is opened: a number, or a video file."""

from pathlib import Path

from typeguard_daemon.desktop import cameras
from typeguard_daemon.errors import TypeGuardError


def stable_name(given: str) -> str:
    """The name to keep for a camera given by name, number or device path, or for a video file."""
    if Path(given).is_file():
        return str(Path(given).resolve())
    numbered = (camera for camera in cameras.list_cameras() if given == str(camera.index))
    if camera := cameras.named(given) or next(numbered, None):
        return camera.name
    remedy = "Give a video file, or a camera that `typeguard doctor` lists"
    raise TypeGuardError(f"There is no camera or video file {given[:200]!r}", remedy, code="no_such_camera")


def locate(name: str) -> int | Path:
    """What to open now for a stable name."""
    if Path(name).is_absolute() and Path(name).is_file():
        return Path(name)
    cameras.require_consent()
    if camera := cameras.named(name):
        return camera.index
    raise TypeGuardError(f"The camera {name} is not connected", "Plug it in", code="camera_not_connected")
