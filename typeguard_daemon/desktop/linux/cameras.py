"""Cameras by names that survive a reboot, which /dev/videoN does not."""

import re
from collections import defaultdict
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from typeguard_daemon.desktop.values import Camera

DEVICES = Path("/dev")
SYSFS = Path("/sys/class/video4linux")
_INFRARED = re.compile(r"\bIR\b|infrared|: Integrated I$", re.IGNORECASE)  # The kernel cuts labels at 31 characters.
_USB_INTERFACE = re.compile(r"\d+-[\d.]+:\d+\.\d+")


class _Sensor(NamedTuple):
    infrared: bool
    interface: Path
    node: str
    label: str

    @property
    def device(self) -> Path:
        """A USB interface's folder is named like 1-5:1.0, and lies in that of its device."""
        return self.interface.parent if _USB_INTERFACE.fullmatch(self.interface.name) else Path(self.node)


def list_cameras() -> list[Camera]:
    return [camera for camera, _ in _with_names()]


def _with_names() -> list[tuple[Camera, set[str]]]:
    """Each camera with every name that it answers to. Colour cameras come first."""
    sensors = []
    for node in SYSFS.glob("video*"):
        with suppress(OSError):  # Unplugged meanwhile.
            if (node / "index").read_text().strip() == "0":  # A camera's other nodes carry metadata.
                label = (node / "name").read_text(errors="replace").strip()
                sensors.append(_Sensor(bool(_INFRARED.search(label)), (node / "device").resolve(), node.name, label))
    by_id, by_path = _links("by-id"), _links("by-path")
    cameras = []
    for sensor in sensors:
        # A USB device's sensors share one by-id link, which udev gives to any of them. We take it as the colour one's.
        siblings = sorted(other for other in sensors if other.device == sensor.device)
        ids = [name for other in siblings for name in by_id[other.node]] if sensor == siblings[0] else []
        names = [*ids, *by_path[sensor.node], sensor.label]
        camera = Camera(names[0], sensor.label, int(sensor.node.removeprefix("video")), sensor.infrared)
        cameras.append((camera, set(names)))
    return sorted(cameras, key=lambda found: (found[0].infrared, found[0].index))


def _links(kind: str) -> defaultdict[str, list[str]]:
    names = defaultdict(list)
    for link in sorted(DEVICES.glob(f"v4l/{kind}/*")):
        names[link.resolve().name].append(link.name)
    return names


def named(name: str) -> Camera | None:
    for camera, names in _with_names():
        if name in names or Path(name).resolve() == DEVICES / f"video{camera.index}":
            return camera
    return None


def require_consent() -> None:
    """Linux asks for none."""


def holding_mode(device: int | str, width: int, height: int, fps: float) -> nullcontext[None]:
    return nullcontext()
