"""Each request that the socket answers. A method `profile_show` answers the request `profile.show`."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError, validate_call

from typeguard_daemon.choices import Channel
from typeguard_daemon.desktop import cameras, system
from typeguard_daemon.desktop.screen import UNCONFIRMED
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recordings.strokes import Strokes
from typeguard_daemon.service import drawing, enrolment, policy, status
from typeguard_daemon.service.daemon import TRIAL, TRIAL_DAYS, Daemon
from typeguard_daemon.service.keeper import off_loop
from typeguard_daemon.service.protocol import Answer
from typeguard_daemon.service.server import Caller, Reply
from typeguard_daemon.storage.profile import SETUP_NAME, Profile, Setup
from typeguard_daemon.storage.profile_file import ProfileFile
from typeguard_daemon.storage.settings import checked_changes

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
SetupName = Annotated[str, Field(pattern=SETUP_NAME)]
_READ_ONLY = {"status", "events", "cameras", "profile_show", "enrol_preview", "enrol_progress", "drawing_add"}
_PREVIEW_WAIT_S = 0.1
_SEE_DOCS = "See docs/socket.md"


async def answer(daemon: Daemon, stop: Callable[[], None], caller: Caller, request: str, arguments: Reply) -> Reply:
    name = request.replace(".", "_")
    if name.startswith("_") or name not in vars(Requests):
        raise TypeGuardError(f"There is no request {request[:40]!r}", _SEE_DOCS)
    if name not in _READ_ONLY:
        await daemon.refresh()  # An unlock of a moment ago must already count.
    try:
        reply: Reply | None = await getattr(Requests(daemon, caller, stop), name)(**arguments)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:40]
        raise TypeGuardError(f"Bad argument {where!r} to {request}: {first['msg']}", _SEE_DOCS) from None
    if name not in _READ_ONLY:
        await daemon.refresh()
    return status.status(daemon) if reply is None else reply


class Requests:
    """A method that returns nothing is answered with the status that it led to."""

    def __init__(self, daemon: Daemon, caller: Caller, stop: Callable[[], None]) -> None:
        self._daemon, self._caller, self._stop = daemon, caller, stop

    @validate_call
    async def status(self) -> None:
        pass

    @validate_call
    async def events(self, limit: Annotated[int, Field(gt=0)] = 100) -> Reply:
        return {"events": self._daemon.warden.audit.read()[-limit:]}

    @validate_call
    async def lock(self) -> None:
        warden = self._daemon.warden
        warden.feed(policy.LockAsked())
        if warden.locking:
            await warden.locking
        if warden.guard.screen_open:
            raise UNCONFIRMED

    @validate_call
    async def pause(self, seconds: Seconds) -> None:
        self._daemon.pause(seconds, self._caller.root)

    @validate_call
    async def resume(self) -> None:
        self._daemon.warden.feed(policy.PauseUntil(policy.NEVER))

    @validate_call
    async def stop(self) -> None:
        self._authorise("stop TypeGuard")
        self._stop()

    @validate_call
    async def answer(self, choice: Answer) -> None:
        await self._daemon.answer(choice, self._caller.root)

    @validate_call
    async def trial(self, days: Annotated[Seconds, Field(le=365)] = TRIAL_DAYS) -> None:
        self._daemon.begin_trial(days, proven=self._caller.root)

    @validate_call
    async def arm(self) -> None:
        self._daemon.arm()

    @validate_call
    async def cameras(self) -> Reply:
        return {"cameras": [asdict(camera) for camera in cameras.list_cameras()], "given": self._daemon.camera_override}

    @validate_call
    async def camera_release(self, seconds: Seconds = 3600) -> None:
        daemon = self._daemon
        if daemon.judging and daemon.channel_problem(Channel.KEYS):  # The camera is all there is.
            daemon.pause(seconds, self._caller.root)
        else:
            daemon.camera_released_until = system.now() + min(seconds, 86400)
            daemon.warden.record("camera", "The camera was released for other programs")

    @validate_call
    async def camera_reclaim(self) -> None:
        self._daemon.camera_released_until = policy.NEVER

    @validate_call
    async def settings_list(self) -> Reply:
        return self._daemon.configuration.current.report()

    @validate_call
    async def settings_set(self, changes: dict[str, Any]) -> Reply:
        self._daemon.configuration.change(checked_changes(changes), self._caller.root)
        return await self.settings_list()

    @validate_call
    async def profile_show(self) -> Reply:
        return self._daemon.keeper.require().summary()

    @validate_call
    async def profile_reset(self) -> None:
        self._daemon.keeper.require()
        self._authorise("reset the profile")
        await self._daemon.keeper.edit(Profile.as_enrolled)

    @validate_call
    async def profile_remove(self, name: SetupName) -> None:
        self._daemon.keeper.require().without(name)  # A mistyped name should not cost a lock.
        self._authorise("remove a set-up")
        await self._daemon.keeper.edit(lambda profile: profile.without(name))

    @validate_call
    async def profile_delete(self) -> None:
        self._authorise("delete the profile")
        await self._daemon.keeper.erase()

    @validate_call
    async def profile_adopt(self, enrolment: str, add: bool = False) -> None:
        staged = await off_loop(ProfileFile(self._daemon.paths.staged_profile).load)
        if staged.enrolment != enrolment:
            raise TypeGuardError("Another enrolment has replaced this one", "Enrol again")
        await self._commit(staged, add)
        self._daemon.arm()

    @validate_call
    async def drawing_add(self, strokes: drawing.Sent) -> Reply:
        examples = self._caller.drawn
        examples[:] = [*examples, drawing.received(strokes)][-drawing.MOST_EXAMPLES :]
        return await off_loop(lambda: drawing.progress(examples))

    @validate_call
    async def drawing_clear(self) -> Reply:
        self._caller.drawn.clear()
        return await off_loop(lambda: drawing.progress([]))

    @validate_call
    async def drawing_commit(self) -> None:
        await self._set_drawing(drawing.enough(self._caller.drawn), "enrol a drawing")

    @validate_call
    async def drawing_remove(self) -> None:
        await self._set_drawing((), "remove the drawing")

    @validate_call
    async def autostart_waive(self) -> None:
        self._authorise("stop starting TypeGuard at login")

    @validate_call
    async def enrol_start(self) -> Reply:
        if self._daemon.enrolment:
            raise TypeGuardError("An enrolment is already under way", "Finish or cancel it")
        if not self._daemon.settings.enabled:
            raise TypeGuardError("The admin's policy has turned TypeGuard off", "Ask your admin to turn it on")
        self._authorise("start an enrolment")
        self._daemon.enrolment = enrolment.Enrolment(self._caller, system.now())
        return {"seconds": enrolment.LASTS_S}

    @validate_call
    async def enrol_camera(self, name: str | None) -> None:
        self._session.choose_camera(None if name is None else cameras.stable_name(name))

    @validate_call
    async def enrol_preview(self, after: float | None = None) -> Reply:
        camera, deadline = self._daemon.senses.camera, system.now() + _PREVIEW_WAIT_S
        while (latest := camera.latest) and latest[1].t == after and system.now() < deadline:
            await asyncio.sleep(0.004)
        frame = enrolment.preview(camera) if self._session.camera else None
        return status.camera_detail(self._daemon) | {"frame": frame}

    @validate_call
    async def enrol_record(self, prompted: bool) -> Reply:
        self._session.begin_take(prompted)
        return await self.enrol_progress()

    @validate_call
    async def enrol_keep(self, characters: Annotated[int, Field(ge=0, le=10**6)] = 0) -> Reply:
        senses = self._daemon.senses
        scene = senses.camera.picture.scene if self._session.camera else None
        self._session.keep_take(characters if senses.keyboard.live else 0, scene)
        return await self.enrol_progress()

    @validate_call
    async def enrol_drop(self) -> Reply:
        self._session.drop_take()
        return await self.enrol_progress()

    @validate_call
    async def enrol_progress(self) -> Reply:
        problem = status.keys_detail(self._daemon)["listener_problem"]
        return self._session.progress(keys_live=problem is None) | {"listener_problem": problem}

    @validate_call
    async def enrol_try(self) -> Reply:
        setup = await self._fitted()
        self._session.begin_try(self._daemon.recognisers, setup, LIMITS[self._daemon.settings.sensitivity])
        return await self.enrol_progress()

    @validate_call
    async def enrol_export(self, folder: Path) -> Reply:
        if not folder.is_absolute():
            raise TypeGuardError("The folder is not an absolute path", "Give its whole path")
        try:
            return {"files": self._session.export(folder)}
        except OSError as error:
            raise TypeGuardError(f"Cannot write to {folder} ({error.strerror})", "Choose another folder") from error

    @validate_call
    async def enrol_commit(self, name: SetupName = "desk", add: bool = False, trial: bool | None = None) -> None:
        setup = replace(await self._fitted(), name=name)
        if trial:
            self._daemon.configuration.current.refuse_below_policy(TRIAL)
        await self._commit(Profile(self._daemon.recognisers.model, (setup,)), add)
        self._daemon.enrolment = None
        if trial:
            self._daemon.begin_trial(TRIAL_DAYS, proven=True)
        elif trial is False:
            self._daemon.arm()

    @validate_call
    async def enrol_cancel(self) -> None:
        self._daemon.forget_caller(self._caller)

    @property
    def _session(self) -> enrolment.Enrolment:
        session = self._daemon.enrolment
        if session is None or session.caller is not self._caller:
            raise TypeGuardError("This connection has no enrolment under way", "Start the enrolment again")
        return session

    async def _fitted(self) -> Setup:
        session = self._session
        session.setup = session.setup or await off_loop(lambda: session.fit(self._daemon.recognisers))
        return session.setup

    async def _commit(self, new: Profile, add: bool) -> None:
        self._authorise("add a set-up to the profile" if add else "enrol a new profile")
        await self._daemon.keeper.enrol(new, add, self._daemon.settings)
        self._daemon.warden.record("profile", "A set-up was added" if add else "A new profile was enrolled")

    async def _set_drawing(self, examples: tuple[Strokes, ...], change: str) -> None:
        if self._daemon.keeper.require().drawing or examples:
            self._authorise(change)
            await self._daemon.keeper.edit(lambda profile: profile.with_drawing(examples))

    def _authorise(self, change: str) -> None:
        self._daemon.warden.authorise(change, self._caller.root)
