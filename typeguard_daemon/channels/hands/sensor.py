"""Decides when the keyboard's camera is open, brings its hands to the daemon's loop, and tells when it sees none."""

import asyncio
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.pace import Pace, pace_for
from typeguard_daemon.channels.hands.recording import HandFrame
from typeguard_daemon.channels.hands.windows import SPAN_S
from typeguard_daemon.channels.scoring import Device, Evidence, SensorState
from typeguard_daemon.channels.sensing import Activity, Deliver, Need, Sensor
from typeguard_daemon.desktop import camera_names, system
from typeguard_daemon.errors import TypeGuardError, as_fields
from typeguard_daemon.storage.background import in_background
from typeguard_daemon.storage.settings import NO_CAMERA

if TYPE_CHECKING:
    from typeguard_daemon.channels.hands.camera_thread import CameraThread

CAMERA_IDLE_S = 20.0
HANDS_GONE_S = 5.0
KEYS_WITHOUT_HANDS = 60
_LATE_S = 1.0
_VIDEO_KEYS_S = 30
_NEVER = float("-inf")
_AIM = "Point it at the keyboard"
_NO_CAMERA = TypeGuardError(
    "No camera is chosen", "Run `typeguard config set camera NAME`; `doctor` lists the names", code="no_camera_chosen"
)
_CAMERA_OFF = TypeGuardError("The camera is turned off", "Run `typeguard config reset camera`", code="camera_off")
_RELEASED = TypeGuardError(
    "The camera is released for other programs", "Run `typeguard camera reclaim`", code="camera_released"
)
_TYPING_UNSEEN = TypeGuardError("The camera does not see the typing hands", _AIM, code="typing_unseen")
_TURNED_AWAY = TypeGuardError("The camera's view has changed, and shows no hands", _AIM, code="camera_moved")
_NEVER_SAW_HANDS = TypeGuardError("The camera shows no hands", _AIM, code="no_hands_seen")
_HANDS_AWAY = TypeGuardError(
    "The machine is in use, but no hands are at the keyboard", "Let keys be heard too", code="hands_away"
)


class HandSensor(Sensor):
    def __init__(self, deliver: Deliver, activity: Activity) -> None:
        self._deliver, self._activity, self._loop = deliver, activity, asyncio.get_running_loop()
        self.camera: CameraThread | None = None
        """Made when first needed, so that a profile with no hands loads neither OpenCV nor the tracker."""
        self._loading: Future[CameraThread] | None = None
        self.released_until = _NEVER
        """Until then the camera is left to other programs, so long as another channel can judge."""
        self._need: Need | None = None
        """The latest, which is kept after `close` to explain the channel's state."""
        self._opened_at: float | None = None
        self._name: str | None = None
        self._from_video = self._moved = self._view_known = self._eased = False
        self._absent: TypeGuardError | None = None
        self._characters = self._keys_without_hands = 0
        self._frame_at, self._no_hands_for_s = _NEVER, 0.0
        self._view_with_hands: Array | None = None

    def tend(self, need: Need, now: float) -> None:
        self._need, self._opened_at = need, now if self._opened_at is None else self._opened_at
        self._choose_camera(need)
        if self._name and self.camera is None:
            self._load_camera()
        self.wake()
        if self._name and self.camera:
            self._compare_view(self.camera.picture.scene, need)

    def wake(self) -> None:
        need, activity, camera = self._need, self._activity, self.camera
        typed, self._characters = activity.characters - self._characters, activity.characters
        if need is None or self._opened_at is None or camera is None:
            return
        self._keys_without_hands += typed * camera.open
        # With no way to tell typing from stillness the camera stays open, and a video stands for a person typing.
        always = need.enrolling or self._from_video or not (activity.hears_keys or activity.idle_known)
        # A problem that would count as a fault is looked at again on any input, since it may be long gone.
        any_input = not activity.hears_keys or (not need.backed_up and self.problem)
        used_at = max(activity.key_at, activity.input_at if any_input else _NEVER)
        camera.loop_video = need.enrolling
        camera.set_pace(self.pace)
        camera.want(self._name if always or system.now() - used_at < CAMERA_IDLE_S else None)

    def ease(self, eased: bool) -> None:
        self._eased = eased
        if self.camera:
            self.camera.set_pace(self.pace)

    @property
    def pace(self) -> Pace:
        if (self._need and self._need.enrolling) or self._detached or not self._activity.hears_keys:
            return Pace.FULL
        return pace_for(self._eased, system.now() - self._activity.key_at)

    def close(self) -> None:
        self._opened_at, self._eased = None, False
        if self.camera:
            self.camera.want(None)

    def judged(self, evidence: Evidence) -> None:
        # Hands that are only in view, as in a photograph, do not show that the camera sees the typing.
        self._keys_without_hands = 0
        if not self._activity.hears_keys or self._detached:
            self._activity.on_typing(evidence.t - SPAN_S)

    @property
    def released(self) -> bool:
        return system.now() < self.released_until and bool(
            self._need and self._need.backed_up and not self._need.enrolling
        )

    @property
    def problem(self) -> TypeGuardError | None:
        if self.released:
            return _RELEASED
        if self._need and self._need.settings.camera == NO_CAMERA:
            return _CAMERA_OFF
        if self._camera_problem or self._no_hands_for_s < HANDS_GONE_S:
            return self._camera_problem
        # Hands that have left the usual view may only be resting. In any other view the camera may have been turned.
        if not self._view_known:
            return _TURNED_AWAY if self._moved else _NEVER_SAW_HANDS
        return _HANDS_AWAY if not self._activity.hears_keys and self._activity.in_use(system.now()) else None

    @property
    def state(self) -> SensorState | None:
        scene = self.camera.picture.scene if self.camera else None
        return SensorState(self._moved, self._detached, Device(self._name, scene)) if self._name else None

    @property
    def recordable(self) -> bool:
        return self._need is not None and self._need.settings.camera != NO_CAMERA

    @property
    def hindrance(self) -> TypeGuardError | None:
        return self._camera_problem if self.recordable else None

    @property
    def excused(self) -> bool:
        return self.problem is _HANDS_AWAY

    @property
    def summary(self) -> str:
        seen = self.details()
        if not seen["open"]:
            return "The camera is off until someone types."
        hands = f"{seen['hands_seen']} hand{'' if seen['hands_seen'] == 1 else 's'}"
        moved = " The camera has moved: put it back, or add a set-up." * self._moved
        return f"{hands} in view, at {seen['fps']:.0f} pictures a second.{moved}"

    def details(self) -> dict[str, Any]:
        camera = self.camera
        latest = camera.latest if camera else None
        return {
            "camera": self._name,
            "open": bool(camera and camera.open),
            "released": self.released,
            "fps": round(camera.fps, 1) if camera else 0.0,
            "dropped": camera.dropped if camera else 0,
            "light": round(camera.picture.light, 2) if camera else 0.0,
            "hands_seen": latest[1].hands_seen if latest else 0,
            "moved": self._moved,
            "provider": camera.provider if camera else None,
            "camera_problem": as_fields(self._camera_problem),
        }

    @property
    def _detached(self) -> bool:
        """Whether a video is playing while nobody types. Its hands are then judged without waiting for key presses."""
        return self._from_video and system.now() - self._activity.key_at >= _VIDEO_KEYS_S

    @property
    def _camera_problem(self) -> TypeGuardError | None:
        unseen = _TYPING_UNSEEN if self._keys_without_hands >= KEYS_WITHOUT_HANDS else None
        return self._absent or (self.camera.problem if self.camera else None) or unseen

    def _choose_camera(self, need: Need) -> None:
        self._name, self._from_video, self._absent = None, False, _NO_CAMERA
        chosen = need.settings.camera
        if chosen == NO_CAMERA or self.released or not (need.enrolled or need.enrolling):
            return
        for name in [chosen] if chosen else [device.name for device in need.devices if device.name]:
            try:
                self._from_video = isinstance(camera_names.locate(name), Path)
            except TypeGuardError as error:
                self._absent = error
            else:
                self._name, self._absent = name, None
                return

    def _load_camera(self) -> None:
        """It imports OpenCV on another thread, as a slow machine takes seconds. A later call finds the camera ready."""

        def see(frames: list[HandFrame]) -> None:
            self._loop.call_soon_threadsafe(self._see, frames)

        def load() -> CameraThread:
            from typeguard_daemon.channels.hands.camera_thread import CameraThread

            return CameraThread(see)

        self._loading = self._loading or in_background(load)
        if self._loading.done():
            self.camera = self._loading.result()

    def _compare_view(self, scene: Array | None, need: Need) -> None:
        from typeguard_daemon.camera.picture import same_view

        seen = self._view_with_hands
        known = [device.view for device in need.devices if device.view is not None]
        self._moved = scene is not None and bool(known) and not any(same_view(view, scene) for view in known)
        as_last_seen = seen is not None and (scene is None or same_view(seen, scene))
        self._view_known = (bool(known) and not self._moved) or as_last_seen

    def _see(self, frames: list[HandFrame]) -> None:
        last = frames[-1]
        if self.camera is None or self._opened_at is None or system.now() - last.t > _LATE_S:
            return
        self._no_hands_for_s += min(last.t - self._frame_at, _LATE_S)
        self._frame_at = last.t
        if last.hands_seen:
            self._no_hands_for_s, self._view_with_hands = 0.0, self.camera.picture.scene
            if self._eased or (self._need and self._need.enrolling):  # No window is judged then.
                self._keys_without_hands = 0
        self._deliver([frame for frame in frames if frame.t >= self._opened_at])
