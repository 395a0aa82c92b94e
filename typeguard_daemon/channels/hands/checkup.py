"""Whether the keyboard's camera works, and where the hand networks run. Neither is loaded unless it is in use."""

import time

from typeguard_daemon.channels.checkup import Checks, Checkup, Shortcoming
from typeguard_daemon.desktop import camera_names, cameras
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.settings import NO_CAMERA

SLOWEST_FPS = 20
_MEASURE_S = 2.0
_FIRST_FRAME_S = 10.0
_NO_CAMERA = TypeGuardError(
    "No camera is chosen for the hands",
    "If a camera sees the keyboard, choose it with `typeguard config set camera NAME`",
    code="no_camera_chosen",
)


class HandCheckup(Checkup):
    def checks(self) -> Checks:
        return {"camera": self._camera, "provider": self._provider}

    def foreseen_problem(self) -> TypeGuardError | None:
        return _NO_CAMERA if self._chosen() in {None, NO_CAMERA} else None

    def _chosen(self) -> str | None:
        situation = self.situation
        enrolled = next((device.name for device in situation.devices if device.name), None)
        return situation.settings.camera or situation.reported.get("camera") or enrolled

    def _camera(self) -> str:
        found = "; ".join(f"{camera.name} ({camera.label})" for camera in cameras.list_cameras()) or "none"
        name, reported = self.situation.camera or self._chosen(), self.situation.reported
        if name is None or name == NO_CAMERA:
            self.problem = _NO_CAMERA
            remedy = "To measure a camera that sees the keyboard, run `typeguard doctor --camera NAME`"
            raise Shortcoming(f"No camera is in use. Cameras: {found}", remedy, _NO_CAMERA.code)
        try:
            fps = reported["fps"] if reported.get("open") and reported["camera"] == name else _measure_fps(name)
        except TypeGuardError as error:
            self.problem = error
            raise TypeGuardError(f"{error.cause}. Cameras: {found}", error.remedy, error.code) from error
        if fps < SLOWEST_FPS:
            remedy = "Add light: a dim picture halves the rate"
            raise Shortcoming(f"{name} delivers only {fps:.0f} fps", remedy, code="camera_slow")
        return f"{name} delivers {fps:.0f} fps. Cameras: {found}"

    def _provider(self) -> str:
        if provider := self.situation.reported.get("provider"):
            return str(provider)
        if not (self.situation.enrolled or self.situation.camera):
            return "None is needed, as no hands are enrolled"
        from typeguard_daemon.channels.hands.tracking.tracker import HandTracker

        return HandTracker().provider


def _measure_fps(name: str) -> float:
    from typeguard_daemon.camera.capture import Capture
    from typeguard_daemon.camera.picture import Picture

    picture = Picture()
    with Capture(camera_names.locate(name)) as capture:
        frame = capture.read(_FIRST_FRAME_S)
        if frame is None:
            raise TypeGuardError(f"{name} sends no pictures", "Close the program that uses it", code="camera_silent")
        deadline = time.monotonic() + _MEASURE_S
        while frame and time.monotonic() < deadline:
            picture.look(frame)
            frame = capture.read(_MEASURE_S)
        if picture.problem:
            raise TypeGuardError(**picture.problem.fields())
        return capture.fps
