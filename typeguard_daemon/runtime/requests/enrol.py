"""The requests of an enrolment."""

import asyncio
from dataclasses import replace
from pathlib import Path
from typing import cast

from typeguard_daemon.channels.hands.sensor import HandSensor
from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.desktop import camera_names, system
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.setups import Setup
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.making import chosen_recognisers, profile_of
from typeguard_daemon.profile.model import Profile
from typeguard_daemon.runtime.controls import TRIAL, Controls
from typeguard_daemon.runtime.enrolment import LASTS_S, Enrolment, EnrolmentSlot
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.sensors import Sensors
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.service import consent
from typeguard_daemon.service.messages import enrol
from typeguard_daemon.service.messages.control import TRIAL_DAYS
from typeguard_daemon.service.operations import Operations
from typeguard_daemon.service.server import Caller
from typeguard_daemon.storage.admin_policy import DisabledByPolicy
from typeguard_daemon.storage.background import off_loop
from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.storage.settings import NO_CAMERA

_PREVIEW_WAIT_S = 0.1


class EnrolRequests:
    def __init__(
        self,
        configuration: SettingsWatch,
        operations: Operations,
        controls: Controls,
        sensors: Sensors,
        enrolments: EnrolmentSlot,
        reporter: Reporter,
    ) -> None:
        self._configuration, self._operations, self._reporter = configuration, operations, reporter
        self._controls, self._sensors, self._enrolments = controls, sensors, enrolments

    async def on_start(self, request: enrol.StartEnrolment, caller: Caller) -> enrol.Started:
        if self._enrolments.current:
            raise TypeGuardError("An enrolment is already under way", "Finish or cancel it", code="enrolment_under_way")
        if not self._configuration.settings.enabled:
            raise DisabledByPolicy
        # The commit checks again. Checking here too spares the user five minutes of typing for nothing.
        commits = request.consent not in {None, "record"}
        acts = self._operations.acts_of_enrolling(add=request.consent != "enrol") if commits else ()
        self._operations.permit("start an enrolment", *acts, root=caller.root)
        if request.consent:
            self._reporter.record(Code.CONSENT, consent.LOGGED[request.consent])
        self._enrolments.current, caller.enrolling = Enrolment(caller, system.now()), True
        return {"seconds": LASTS_S}

    async def on_camera(self, request: enrol.ChooseCamera, caller: Caller) -> None:
        if request.name is not None and self._configuration.current.policy.get("camera") == NO_CAMERA:
            raise TypeGuardError("The admin's policy turns the camera off", "Go on without it", code="held_by_policy")
        self._session(caller).choose_camera(None if request.name is None else camera_names.stable_name(request.name))

    async def on_preview(self, request: enrol.GetPreview, caller: Caller) -> enrol.Preview:
        hands, frame, deadline = self._sensors.of_type(HandSensor), None, system.now() + _PREVIEW_WAIT_S
        if self._session(caller).camera and hands.camera:
            from typeguard_daemon.channels.hands.preview import preview

            while (latest := hands.camera.latest) and latest[1].t == request.after and system.now() < deadline:
                await asyncio.sleep(0.004)
            frame = preview(hands.camera)
        return cast("enrol.Preview", hands.details() | {"frame": frame})

    async def on_face(self, request: enrol.RecordFace, caller: Caller) -> None:
        if request.camera is not None and (forbidden := self._configuration.current.face_forbidden):
            raise forbidden
        self._session(caller).record_face(None if request.camera is None else camera_names.stable_name(request.camera))

    async def on_face_progress(self, request: enrol.GetFaceProgress, caller: Caller) -> enrol.FaceProgress:
        if (face := self._session(caller).face) is None:
            raise TypeGuardError("No face is being recorded", "Send enrol.face first", code="no_take")
        return face.progress()

    async def on_record(self, request: enrol.RecordTake, caller: Caller) -> enrol.Progress:
        self._session(caller).begin_take(request.prompted)
        return self._progress(caller)

    async def on_keep(self, request: enrol.KeepTake, caller: Caller) -> enrol.Progress:
        self._session(caller).keep_take(request.characters, self._sensors.states())
        return self._progress(caller)

    async def on_drop(self, request: enrol.DropTake, caller: Caller) -> enrol.Progress:
        self._session(caller).drop_take()
        return self._progress(caller)

    async def on_progress(self, request: enrol.GetProgress, caller: Caller) -> enrol.Progress:
        return self._progress(caller)

    async def on_try(self, request: enrol.BeginTryOut, caller: Caller) -> enrol.Progress:
        recognisers, setup = await self._fitted(caller)
        self._session(caller).begin_try(recognisers, setup, LIMITS[self._configuration.settings.sensitivity])
        return self._progress(caller)

    async def on_export(self, request: enrol.ExportTakes, caller: Caller) -> enrol.Exported:
        if not (folder := Path(request.folder)).is_absolute():
            raise TypeGuardError("The folder is not an absolute path", "Give its whole path", code="bad_argument")
        try:
            return {"files": self._session(caller).export(folder)}
        except OSError as error:
            cause = f"Cannot write to {folder} ({error.strerror})"
            raise TypeGuardError(cause, "Choose another folder", code="cannot_write") from error

    async def on_commit(self, request: enrol.CommitEnrolment, caller: Caller) -> None:
        session = self._session(caller)
        profile = Profile({}, ())
        if not session.is_of_face_alone:
            recognisers, setup = await self._fitted(caller)
            profile = profile_of(replace(setup, name=request.name), recognisers)
        profile = replace(profile, face=session.face.require() if session.face else None)
        if request.trial:
            self._configuration.current.refuse_below_policy(TRIAL)
        await self._operations.enrol(profile, request.add, caller.root)
        self._enrolments.end_for(caller)
        if request.trial:
            self._controls.begin_trial(TRIAL_DAYS, proven=True)
        elif request.trial is False:
            self._operations.arm()

    async def on_cancel(self, request: enrol.CancelEnrolment, caller: Caller) -> None:
        self._enrolments.end_for(caller)

    def _session(self, caller: Caller) -> Enrolment:
        session = self._enrolments.current
        if session is None or session.caller is not caller:
            cause = "This connection has no enrolment under way"
            raise TypeGuardError(cause, "Start the enrolment again", code="no_enrolment")
        return session

    def _progress(self, caller: Caller) -> enrol.Progress:
        return self._session(caller).progress({channel.name: self._sensors[channel.name] for channel in CHANNELS})

    async def _fitted(self, caller: Caller) -> tuple[Recognisers, Setup]:
        session, settings, channels = self._session(caller), self._configuration.settings, self._sensors.recordable()
        recognisers = await off_loop(lambda: chosen_recognisers(settings, channels)[0])
        return recognisers, session.setup or await off_loop(lambda: session.fit(recognisers, channels))
