"""Requests on the state, the log and the camera."""

from collections.abc import Callable
from dataclasses import asdict
from typing import cast

from typeguard_daemon.choices import Act
from typeguard_daemon.desktop import cameras
from typeguard_daemon.desktop.problems import LockUnconfirmed
from typeguard_daemon.runtime.controls import Controls
from typeguard_daemon.runtime.policy.events import LockAsked
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.service.messages import control
from typeguard_daemon.service.messages.status import GetStatus
from typeguard_daemon.service.operations import Operations
from typeguard_daemon.service.server import Caller
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.paths import Paths


class ControlRequests:
    def __init__(
        self,
        paths: Paths,
        policy: PolicyRunner,
        controls: Controls,
        operations: Operations,
        given_camera: str | None,
        stop: Callable[[], None],
    ) -> None:
        self._paths, self._policy, self._controls = paths, policy, controls
        self._operations, self._given_camera, self._stop = operations, given_camera, stop

    async def on_status(self, request: GetStatus, caller: Caller) -> None:
        pass

    async def on_events(self, request: control.ListEvents, caller: Caller) -> control.Events:
        return {"events": cast("list[control.Event]", AuditLog(self._paths.events).read()[-request.limit :])}

    async def on_lock(self, request: control.Lock, caller: Caller) -> None:
        self._policy.feed(LockAsked())
        await self._policy.attempt_ended()
        if self._policy.known.screen_open:
            raise LockUnconfirmed

    async def on_pause(self, request: control.Pause, caller: Caller) -> None:
        self._controls.pause(request.seconds, caller.root)

    async def on_resume(self, request: control.Resume, caller: Caller) -> None:
        self._controls.resume()

    async def on_stop(self, request: control.Stop, caller: Caller) -> None:
        self._operations.permit("stop TypeGuard", Act.STOP, root=caller.root)
        self._stop()

    async def on_uninstall(self, request: control.Uninstall, caller: Caller) -> None:
        self._operations.permit(request.change, *request.acts, root=caller.root)
        self._stop()

    async def on_answer(self, request: control.GiveAnswer, caller: Caller) -> None:
        self._controls.answer(request.choice, caller.root)

    async def on_trial(self, request: control.BeginTrial, caller: Caller) -> None:
        self._controls.begin_trial(request.days, caller.root)

    async def on_cameras(self, request: control.ListCameras, caller: Caller) -> control.Cameras:
        found = [cast("control.Camera", asdict(camera)) for camera in cameras.list_cameras()]
        return {"cameras": found, "given": self._given_camera}

    async def on_release_camera(self, request: control.ReleaseCamera, caller: Caller) -> None:
        self._controls.release_camera(request.seconds, caller.root)

    async def on_reclaim_camera(self, request: control.ReclaimCamera, caller: Caller) -> None:
        self._controls.reclaim_camera()

    async def on_waive_autostart(self, request: control.WaiveAutostart, caller: Caller) -> None:
        self._operations.permit(request.change, Act.STOP, root=caller.root)
