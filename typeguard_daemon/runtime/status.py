"""Builds the status: what is and is not protected, why, and what to do."""

import os
import time
from typing import cast

from typeguard_daemon.channels.interface import Channel
from typeguard_daemon.channels.keys.channel import KEYS
from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.interface import Screen
from typeguard_daemon.desktop.problems import LockUnconfirmed, NoLocker
from typeguard_daemon.engine.thresholds import LIMITS, figures_for
from typeguard_daemon.errors import Problem, as_fields
from typeguard_daemon.profile.file import NoProfile
from typeguard_daemon.runtime import covered
from typeguard_daemon.runtime.coverage import Coverage
from typeguard_daemon.runtime.engine_host import EngineHost
from typeguard_daemon.runtime.face_camera import FaceCamera
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.question import LockQuestion
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.sensors import Sensors
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.service.messages.status import ChannelStatus, Cover, FaceStatus, Status
from typeguard_daemon.service.protocol import State
from typeguard_daemon.storage.admin_policy import DisabledByPolicy

_CONFIDENCE_LASTS_S = 60.0
"""After this long with no evidence, a high confidence is stale and is left out. A low one is still shown."""
_PROTECTION = {
    State.OFF: "Nothing is protected, and every sensor is closed",
    State.WATCHING: "Typing is judged and learnt from, but the screen is never locked",
    State.IMPAIRED: "Someone else's typing may not lock the screen",
    State.LOCKED: "The lock screen protects the session, and input is discarded",
    State.PAUSED: "Typing is not judged",
}


class StatusReport:
    def __init__(
        self,
        policy: PolicyRunner,
        configuration: SettingsWatch,
        profiles: ProfileHolder,
        sensors: Sensors,
        face: FaceCamera,
        coverage: Coverage,
        engine: EngineHost,
        question: LockQuestion,
        screen: Screen,
        store: StateStore,
        reporter: Reporter,
    ) -> None:
        self._policy, self._configuration, self._profiles, self._sensors = policy, configuration, profiles, sensors
        self._coverage, self._engine, self._question, self._screen = coverage, engine, question, screen
        self._face, self._store, self._reporter = face, store, reporter

    def __call__(self) -> Status:
        known, state, settings, now = self._policy.known, self._policy.state, self._configuration.settings, system.now()
        saved, profile, live = self._store.saved, self._profiles.profile, self._live()
        why = self.why()
        is_current = now - self._coverage.judged_at < _CONFIDENCE_LASTS_S or self._engine.doubted
        confidence, covers = self._engine.confidence if is_current else None, self._covers()
        problems = [*self._configuration.current.problems, self._store.problem, self._reporter.problem]
        return {
            "running": True,
            "state": state,
            "protection": covered.protection(covers) if state is State.PROTECTING else _PROTECTION[state],
            "reason": why["cause"],
            "reason_code": why["code"],
            "remedy": why["remedy"] or None,
            "confidence": round(confidence, 2) if live and confidence is not None else None,
            "live_channels": live,
            "typical_keys_to_lock": self._keys_to_lock() if self._coverage.enrolled & {*live} else None,
            "channels": {channel.name: self._channel(channel, channel.name in live) for channel in CHANNELS},
            "face": self._face_status(),
            "covers": covers,
            "sensitivity": settings.sensitivity,
            "threshold": LIMITS[settings.sensitivity],
            "model": profile.model if profile else None,
            "lockers": self._screen.lockers,
            "confirmed_locker": self._screen.confirmed,
            "proof": {
                "needed": known.needs_proof(now),
                "seconds_left": round(max(0, known.proof_until - now)),
                "prompting": known.prompting,
                "off_because": self._why_no_proof(),
            },
            "checking": known.check is not None,
            "paused_until": round(system.to_wall(known.paused_until)) if known.paused_until > now else None,
            "trial": {"until": saved.trial_until, "would_have_locked": saved.would_have_locked}
            if known.facts.trial
            else None,
            "offer": self._question.offer,
            "policy": {
                "requires_enrolment": settings.require_enrolment and settings.enabled,
                "forbids": settings.forbids,
                "allows_trial": self._configuration.current.allows_trial,
                "max_pause_minutes": settings.max_pause_minutes,
            },
            "problems": [problem.fields() for problem in (*problems, *self._profiles.problems) if problem],
            "pid": os.getpid(),
        }

    def why(self) -> Problem:
        """The reason for the state. Its remedy is empty where nothing needs doing."""
        known = self._policy.known
        match self._policy.state:
            case State.OFF:
                return (NoProfile() if self._configuration.settings.enabled else DisabledByPolicy()).fields()
            case State.WATCHING:
                cause = f"This is a trial; locks it would have made: {self._store.saved.would_have_locked}"
                return Problem(cause=cause, remedy="Run `typeguard arm` to protect", code="trial")
            case State.PROTECTING:
                judged = self._live() + ["the face"] * self._face_live
                return Problem(cause=f"Judging {' and '.join(judged)}", remedy="", code="judging")
            case State.IMPAIRED if known.overdue:
                cause = f"{known.overdue.lock.cause}, and the screen is not locked yet"
                return Problem(cause=cause, remedy="Close any open menu", code="lock_overdue")
            case State.IMPAIRED:
                problem = self._coverage.blindness() or (LockUnconfirmed() if known.facts.has_locker else NoLocker())
                return problem.fields()
            case State.LOCKED:
                cause = known.lock.cause if known.lock else "The session is locked or inactive"
                return Problem(
                    cause=cause, remedy="Unlock the screen", code="locked" if known.lock else "session_locked"
                )
            case State.PAUSED if known.facts.enrolling:
                return Problem(
                    cause="An enrolment is under way", remedy="Finish or cancel it", code="enrolment_under_way"
                )
            case State.PAUSED:
                until = time.strftime("%a %H:%M", time.localtime(system.to_wall(known.paused_until)))
                remedy = "Run `typeguard resume` to end the pause"
                return Problem(cause=f"Paused until {until}", remedy=remedy, code="paused")

    def _keys_to_lock(self) -> int | None:
        """The figures are for keys, so a profile without them has none."""
        setups = [setup for setup in self._profiles.require().setups if KEYS.name in setup.enrolled]
        answered, sensitivity = sum(setup.is_answered for setup in setups), self._configuration.settings.sensitivity
        return figures_for(sensitivity, len(setups) - answered, answered).keys_to_lock if setups else None

    def _live(self) -> list[str]:
        names = [channel.name for channel in CHANNELS] if self._policy.judging else []
        return [name for name in names if self._coverage.problem(name) is None]

    @property
    def _face_live(self) -> bool:
        return self._policy.judging and self._coverage.face_problem is None

    def _covers(self) -> dict[str, Cover]:
        known, live = self._policy.known, self._live()
        locks = known.on_duty(system.now()) and known.can_lock
        face = locks and self._face_live
        leaving = face and known.facts.locks_on_leaving and known.schedule.sees_owner
        return covered.covered([channel for channel in CHANNELS if locks and channel.name in live], face, leaving)

    def _face_status(self) -> FaceStatus:
        profile, live = self._profiles.profile, self._face_live
        return {
            "title": "Face",
            "summary": "The camera opens for a moment after a break, and when there is doubt." if live else None,
            "enrolled": bool(profile and profile.face),
            "live": live,
            "problem": as_fields(self._coverage.face_problem),
            "camera": self._face.name,
            "verdict": self._face.verdict,
        }

    def _channel(self, channel: Channel, live: bool) -> ChannelStatus:
        sensor, profile = self._sensors[channel.name], self._profiles.profile
        common: ChannelStatus = {
            "title": channel.title,
            "summary": sensor.summary if live else None,
            "enrolled": bool(profile and any(channel.name in setup.enrolled for setup in profile.setups)),
            "live": live,
            "problem": as_fields(self._coverage.problem(channel.name)),
        }
        return cast("ChannelStatus", {**sensor.details(), **common})

    def _why_no_proof(self) -> str | None:
        if not self._configuration.settings.unlock_needs_password:
            return "Unlocking needs no password, so it proves nothing"
        return None if self._policy.known.facts.password_proves else "TypeGuard runs as root, who needs no proof"
