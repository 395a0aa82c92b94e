"""A check of every part, each with a remedy. Each channel brings the checks of its own sensor."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from typeguard_daemon.channels.checkup import Shortcoming
from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.desktop import autostart, idle, lock, permissions, session
from typeguard_daemon.desktop.problems import NoLocker
from typeguard_daemon.errors import Problem, TypeGuardError, as_fields, together
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.profile.model import Profile
from typeguard_daemon.profile.vault import Vault
from typeguard_daemon.service.checkups import check_sensors, checkups, finding
from typeguard_daemon.service.client import Client
from typeguard_daemon.service.messages.doctor import CheckSensors, Finding, SensorReport
from typeguard_daemon.service.messages.profile import UnlockProfile
from typeguard_daemon.service.messages.status import GetStatus, Status, has_problem, reason_of
from typeguard_daemon.service.offline import stored_configuration
from typeguard_daemon.service.protocol import NotRunning, State
from typeguard_daemon.storage.configuration import Configuration
from typeguard_daemon.storage.paths import Paths


class Doctor:
    def __init__(self, paths: Paths, camera: str | None) -> None:
        self._paths, self._camera = paths, camera
        self._configuration = stored_configuration(paths)
        self._profile: Profile | None = None
        self._status: Status | None = None
        with suppress(NotRunning), Client(paths) as client:
            with suppress(TypeGuardError):  # The keyring's own check reports a refusal.
                client.send(UnlockProfile())
            self._status = client.send(GetStatus())

    def findings(self) -> Iterator[Finding]:
        yield finding("daemon", self._daemon)
        yield finding("settings", self._settings)
        yield finding("keyring", self._keyring)
        yield finding("profile", self._open_profile)
        yield finding("locker", lambda: asyncio.run(self._locker()))
        yield finding("idle", lambda: asyncio.run(self._idle()))
        if self._profile and self._profile.face:
            yield finding("face", self._face)
        try:
            sensors = self._check_sensors()
        except TypeGuardError as error:
            cause = f"Only the daemon may open the sensors, so they were not checked. {error.cause}"
            yield Finding(check="channels", result="warning", detail=cause, remedy=error.remedy, code=error.code)
        else:
            yield from sensors["checks"]
            yield finding("channels", lambda: self._channels(sensors["problems"]))
        yield finding("autostart", self._autostart)

    def _daemon(self) -> str:
        if self._status is None:
            raise NotRunning
        if self._status["state"] == State.IMPAIRED:
            raise TypeGuardError(**reason_of(self._status))
        if cause := self._status["proof"]["off_because"]:
            remedy = "Anyone at the keyboard can turn it off. Use an ordinary account, and a locker with a password"
            raise Shortcoming(cause, remedy, code="no_proof")
        return f"{self._status['state']}: {self._status['reason']}"

    def _settings(self) -> str:
        for problem in self._configuration.problems:
            raise problem
        return f"{len(self._configuration.user)} from the user, {len(self._configuration.policy)} from the policy"

    def _keyring(self) -> str:
        daemon_has_prompted = self._status and has_problem(self._status, "profile_locked")
        Vault(prompts=not daemon_has_prompted).probe()
        return "A key can be stored and read back"

    def _open_profile(self) -> str:
        self._profile = ProfileFile(self._paths.profile, prompts=False).load()
        channels = ", ".join(sorted(self._profile.channels)) or "none"
        return f"Set-ups: {len(self._profile.setups)}; channels: {channels}{'; a face' * bool(self._profile.face)}"

    def _face(self) -> str:
        """Opens no camera. It reports the problem, if any, that the daemon met at its latest glance."""
        problem = self._status["face"]["problem"] if self._status else as_fields(self._configuration.face_forbidden)
        if problem:
            raise Shortcoming(**problem)
        return "The face is enrolled for the glance"

    async def _locker(self) -> str:
        async with session.connect() as link:
            screen = lock.screen(link)
            await screen.survey(self._configuration.settings.lock_command)
        if not screen.lockers:
            raise NoLocker
        names = ", ".join(screen.lockers)
        if self._status and self._status["confirmed_locker"]:
            return f"{names}; confirmed with {self._status['confirmed_locker']}"
        return f"{names}; `typeguard lock` tries them"

    async def _idle(self) -> str:
        async with session.connect() as link:
            monitor = idle.monitor(link)
            for _ in range(5):  # On Wayland the first calls give None, until the compositor has answered.
                if await monitor.active() is not None:
                    return "The desktop tells when it is in use"
                await asyncio.sleep(0.1)
        remedy = "Let keys be heard, or the camera stays open"
        raise Shortcoming("The desktop does not tell when it is in use", remedy, code="idle_unknown")

    def _check_sensors(self) -> SensorReport:
        if not permissions.PER_PROGRAM:
            return check_sensors(self._configuration.settings, self._profile, self._status, self._camera)
        with Client(self._paths) as client:  # Opening the sensors here would test the terminal's permissions.
            return client.send(CheckSensors(self._camera))

    def _channels(self, problems: Mapping[str, Problem]) -> str:
        """One sensor may be enough. This check fails if none works."""
        wanted = sorted(self._profile.channels if self._profile else (c.name for c in CHANNELS if not c.auxiliary))
        if working := [channel for channel in wanted if channel not in problems]:
            return f"{' and '.join(working).capitalize()} can be judged{'' if self._profile else ' after an enrolment'}"
        forbidden = self._configuration.face_forbidden
        if forbidden and not wanted:
            raise forbidden
        if self._profile and self._profile.face and not forbidden:
            raise Shortcoming(
                "No typing can be judged, so only the face protects", "Enrol keys too", code="not_enrolled"
            )
        raise _nothing_works(TypeGuardError(**problems[channel]) for channel in wanted)

    def _autostart(self) -> str:
        manager = autostart.manager()
        if not manager.status()["installed"]:
            raise Shortcoming(
                "TypeGuard does not start at login", "Run `typeguard service install`", code="no_autostart"
            )
        return f"Installed as {manager.path}"


def foreseen_blindness(profile: Profile, configuration: Configuration) -> TypeGuardError | None:
    """The reason that a daemon on this desktop could judge nothing, or None. It opens no camera to find out."""
    if profile.face and not configuration.face_forbidden:
        return None
    found = [
        own.foreseen_problem() for own in checkups(configuration.settings, profile).values() if own.situation.enrolled
    ]
    return _nothing_works(filter(None, found)) if all(found) else None


def _nothing_works(problems: Iterable[TypeGuardError]) -> TypeGuardError:
    problem = together(problems, code="no_channel_works")
    return TypeGuardError(f"Nothing is protected. {problem.cause}", problem.remedy, problem.code)
