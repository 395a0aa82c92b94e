"""The daemon's tick: it looks at the desktop and tells the lock policy. Between ticks it passes input to the engine."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.channels.scoring import Item
from typeguard_daemon.channels.sensing import Need
from typeguard_daemon.desktop import process, system
from typeguard_daemon.desktop.interface import Screen
from typeguard_daemon.engine.events import Input, Sensing, Trial, Tuning
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_daemon.runtime.coverage import Coverage
from typeguard_daemon.runtime.engine_host import EngineHost
from typeguard_daemon.runtime.enrolment import EnrolmentSlot
from typeguard_daemon.runtime.face_camera import FaceCamera
from typeguard_daemon.runtime.policy import events
from typeguard_daemon.runtime.policy.state import NEVER
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.sensors import Sensors
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.service import server
from typeguard_daemon.service.protocol import State
from typeguard_daemon.storage.settings import NO_CAMERA, Mode

SURVEY_EVERY_S = 10


class Daemon:
    def __init__(
        self,
        screen: Screen,
        configuration: SettingsWatch,
        profiles: ProfileHolder,
        sensors: Sensors,
        face: FaceCamera,
        coverage: Coverage,
        engine: EngineHost,
        policy: PolicyRunner,
        enrolments: EnrolmentSlot,
        store: StateStore,
        reporter: Reporter,
        given_camera: str | None,
    ) -> None:
        self._screen, self._configuration, self._profiles, self._sensors = screen, configuration, profiles, sensors
        self._coverage, self._engine, self._policy, self._enrolments = coverage, engine, policy, enrolments
        self._face, self._store, self._reporter, self._given_camera = face, store, reporter, given_camera
        self._refreshing = asyncio.Lock()
        self._surveyed: tuple[float, tuple[str, ...]] = (NEVER, ())

    async def look_at_screen(self) -> None:
        now, command = system.now(), self._configuration.settings.lock_command
        if now - self._surveyed[0] > SURVEY_EVERY_S or command != self._surveyed[1]:
            self._surveyed = now, command
            await self._screen.survey(command)
        before = self._policy.locking
        screen = None if self._policy.known.attempt else await self._screen.state()
        # Ignore a screen state that was requested before a lock: it says "open", and would be taken for an unlock.
        if screen is not None and self._policy.locking is before:
            self._policy.feed(replace(self._facts(), screen=screen))

    async def refresh(self) -> None:
        async with self._refreshing:
            # Files come before the screen, so that the unlock is not taken as proof for an edit made during the lock.
            self._configuration.check()
            self._profiles.check_file(self._configuration.allows_profile_change)
            await self.look_at_screen()
            now, settings = system.now(), self._configuration.settings
            if settings.enabled:
                self._profiles.tend(now, settings)
            self._tune_engine()
            if self._policy.known.paused_until > (latest := now + settings.max_pause_minutes * 60):
                self._policy.feed(events.PauseUntil(latest))  # The admin's policy has lowered the cap.
            if (enrolment := self._enrolments.current) and now > enrolment.ends_at:
                self._enrolments.end_for(enrolment.caller)
            self.tell_policy()
            await self._sensors.tend(self._needs)
            if self._policy.judging:
                self._engine.send(Sensing(self._sensors.states()))
            self._coverage.note_channels(self._policy.judging)
            self.tell_policy()
            if cause := self._coverage.missed_input():
                self._policy.feed(events.Fault(cause))
            self._store.remember()

    def tell_policy(self) -> None:
        # The profile may have opened since the last tick, and a glance must not be due before its camera is chosen.
        self._face.tend(self._configuration.current, system.now())
        self._policy.feed(self._facts())

    def forget_caller(self, caller: server.Caller) -> None:
        self._enrolments.end_for(caller)
        self.tell_policy()

    def on_input(self, channel: str, items: Sequence[Item]) -> None:
        known = self._policy.known
        if enrolment := self._enrolments.current:
            # Keys that come while a lock or a prompt is being put up may be a password.
            if known.screen_open and not (known.attempt or known.prompting):
                enrolment.feed(channel, items, self._sensors.states())
        elif self._policy.judging:
            for item in items:
                for judgement in self._engine.send(Input(channel, item)):
                    self._sensors[channel].judged(judgement.evidence)
                    if judgement.evidence.support or not judgement.evidence.weak:  # Otherwise nothing was judged.
                        self._coverage.judged_at = system.now()
                    if judgement.lock:
                        self._policy.feed(events.Suspected(judgement.channel))
                    elif self._engine.doubted or judgement.evidence.asks_glance:
                        self._policy.feed(events.GlanceAsked())
            self._sensors[channel].ease(self._engine.is_eased(channel))

    def _tune_engine(self) -> None:
        settings, profile, ends = self._configuration.settings, self._profiles.profile, self._store.saved.trial_until
        limit = LIMITS[settings.sensitivity]
        self._reporter.judging_with(limit, profile.model if profile else None)
        trial_until = system.from_wall(ends) if ends and settings.mode is Mode.WATCH else NEVER
        is_overdue = NEVER < trial_until < system.now()  # An expired trial stops learning: anyone may be typing.
        self._engine.send(Tuning(limit, settings.adapt and not is_overdue))
        self._engine.send(Trial(trial_until))

    def _facts(self) -> events.Facts:
        settings, profile, blindness = self._configuration.settings, self._profiles.profile, self._coverage.blindness()
        return events.Facts(
            on=settings.enabled and self._profiles.expected,
            trial=settings.mode is Mode.WATCH,
            enrolling=self._enrolments.current is not None,
            has_locker=bool(self._screen.lockers),
            sees_locks=self._screen.sees_locks,
            unlock_needs_password=settings.unlock_needs_password,
            password_proves=settings.unlock_needs_password and not process.is_admin(),
            has_drawing=settings.drawing_check and bool(profile and profile.drawing),
            has_face=self._face.off is None,
            face_alone=self._coverage.face_alone,
            locks_on_leaving=settings.lock_on_leaving and self._sensors.knows_idle,
            doubted=self._engine.doubted,
            blind=blindness.cause if blindness else None,
            excused=self._coverage.excused,
            in_use=self._sensors.in_use,
            screen=self._policy.known.facts.screen,
        )

    def _needs(self) -> dict[str, Need] | None:
        current = self._configuration.current
        settings = current.settings
        if (enrolment := self._enrolments.current) and self._policy.state is not State.LOCKED:
            need = Need(settings.model_copy(update={"camera": enrolment.camera or NO_CAMERA}), enrolling=True)
            return {channel.name: need for channel in CHANNELS}
        if not self._policy.judging:
            return None
        if self._given_camera and current.source("camera") != "policy":
            settings = settings.model_copy(update={"camera": self._given_camera})
        return self._coverage.needs(settings)
