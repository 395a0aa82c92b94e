"""Cameras by AVFoundation's unique ids."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from typeguard_daemon.desktop.macos import frameworks
from typeguard_daemon.desktop.values import Camera
from typeguard_daemon.errors import TypeGuardError


def _devices() -> list[Any]:
    av, quartz = frameworks.load("AVFoundation"), frameworks.quartz()
    # The list learns of plugging and unplugging only when the main run loop turns, and asyncio never turns it.
    quartz.CFRunLoopRunInMode(quartz.kCFRunLoopDefaultMode, 0, False)
    kinds = (av.AVMediaTypeVideo, av.AVMediaTypeMuxed)
    devices = [device for kind in kinds for device in av.AVCaptureDevice.devicesWithMediaType_(kind)]
    return sorted(devices, key=lambda device: str(device.uniqueID()))  # OpenCV numbers them in this order.


def list_cameras() -> list[Camera]:
    with frameworks.releasing():
        return [Camera(str(one.uniqueID()), str(one.localizedName()), index) for index, one in enumerate(_devices())]


@contextmanager
def holding_mode(device: int | str, width: int, height: int, fps: float) -> Iterator[None]:
    """OpenCV picks a rate only within the active format, and its session replaces a format that is not locked."""
    size_of = frameworks.load("CoreMedia").CMVideoFormatDescriptionGetDimensions

    def misfit(mode: Any) -> tuple[bool, int, int]:
        size = size_of(mode.formatDescription())
        rate_gap = min(abs(round(rates.maxFrameRate() - fps)) for rates in mode.videoSupportedFrameRateRanges())
        return size.width < width, rate_gap, abs(size.width * size.height - width * height)

    with frameworks.releasing():
        camera = dict[int | str, Any](enumerate(_devices())).get(device)
        modes = [mode for mode in camera.formats() if mode.videoSupportedFrameRateRanges()] if camera else []
        # The camera of a call in progress keeps its format.
        if not (camera and modes) or camera.isInUseByAnotherApplication() or not camera.lockForConfiguration_(None)[0]:
            yield
            return
        try:
            camera.setActiveFormat_(min(modes, key=misfit))
            yield
        finally:
            camera.unlockForConfiguration()


def named(name: str) -> Camera | None:
    return next((camera for camera in list_cameras() if camera.name == name), None)


def require_consent() -> None:
    """OpenCV cannot ask for consent from a worker thread, so it is asked for here."""
    av = frameworks.load("AVFoundation")
    status = av.AVCaptureDevice.authorizationStatusForMediaType_(av.AVMediaTypeVideo)
    if status == av.AVAuthorizationStatusNotDetermined:
        av.AVCaptureDevice.requestAccessForMediaType_completionHandler_(av.AVMediaTypeVideo, lambda _granted: None)
    if status != av.AVAuthorizationStatusAuthorized:
        remedy = "Allow TypeGuard under System Settings, Privacy & Security, Camera"
        raise TypeGuardError("macOS does not let the camera be used", remedy, code="camera_not_allowed")
