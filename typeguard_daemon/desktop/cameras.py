"""Cameras by names that survive a reboot, which /dev/videoN does not."""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from typeguard_daemon.desktop import macos
from typeguard_daemon.errors import TypeGuardError

DEVICES = Path("/dev")
SYSFS = Path("/sys/class/video4linux")
_INFRARED = re.compile(r"\bIR\b|infrared|: Integrated I$", re.IGNORECASE)  # The kernel cuts labels at 31 characters.


@dataclass(frozen=True)
class Camera:
    name: str
    label: str
    index: int
    infrared: bool = False


def list_cameras() -> list[Camera]:
    """Opens no device, so it lights no lamp and disturbs no call."""
    if sys.platform == "darwin":
        return [Camera(name, label, index) for index, (name, label) in enumerate(macos.cameras())]
    links = {link.resolve().name: link.name for kind in ("by-path", "by-id") for link in DEVICES.glob(f"v4l/{kind}/*")}
    cameras = []
    for node in SYSFS.glob("video*"):
        with suppress(OSError):  # Unplugged meanwhile.
            if (node / "index").read_text().strip() == "0":  # A camera's other nodes carry metadata.
                label = (node / "name").read_text(errors="replace").strip()
                index = int(node.name.removeprefix("video"))
                cameras.append(Camera(links.get(node.name, label), label, index, bool(_INFRARED.search(label))))
    return sorted(cameras, key=lambda camera: (camera.infrared, camera.index))


def stable_name(given: str) -> str:
    """The name to keep for a camera given by name, number or device path, or for a video file."""
    path = Path(given)
    if path.is_file():
        return str(path.resolve())
    for camera in list_cameras():
        if given in {camera.name, str(camera.index)} or path.resolve() == DEVICES / f"video{camera.index}":
            return camera.name
    remedy = "Give a video file, or a camera that `typeguard doctor` lists"
    raise TypeGuardError(f"There is no camera or video file {given[:200]!r}", remedy)


def locate(name: str) -> int | Path:
    """What to open now for a stable name."""
    if Path(name).is_absolute() and Path(name).is_file():
        return Path(name)
    if sys.platform == "darwin" and not macos.may_use_camera():
        remedy = "Allow TypeGuard under System Settings, Privacy & Security, Camera"
        raise TypeGuardError("macOS does not let the camera be used", remedy)
    for camera in list_cameras():
        if camera.name == name:
            return camera.index
    raise TypeGuardError(f"The camera {name} is not connected", "Plug it in")
