"""Logs each change of state, and speaks up when one has lasted too long: an impairment, or a trial that is over."""

import math
import time

from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.interface import Notifier
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.profile_holder import LOCKED_AWAY, ProfileHolder
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.runtime.status import StatusReport
from typeguard_daemon.runtime.tasks import Tasks
from typeguard_daemon.service.operations import Operations
from typeguard_daemon.service.protocol import State
from typeguard_daemon.storage.event_codes import Code

WARN_IMPAIRED_AFTER_S = 30
REMIND_OF_TRIAL_EVERY_S = 24 * 3600


class Reminders:
    def __init__(
        self,
        policy: PolicyRunner,
        status: StatusReport,
        profiles: ProfileHolder,
        operations: Operations,
        notifier: Notifier,
        store: StateStore,
        reporter: Reporter,
        tasks: Tasks,
    ) -> None:
        self._policy, self._status, self._profiles, self._operations = policy, status, profiles, operations
        self._notifier, self._store, self._reporter, self._tasks = notifier, store, reporter, tasks
        self._state: State | None = None
        self._warn_at = math.inf
        self._reminded_at = -math.inf

    def tend(self) -> None:
        now = system.now()
        if (state := self._policy.state) is not self._state:
            self._state = state
            self._reporter.record(Code(state), self._status.why()["cause"])
            self._warn_at = now + WARN_IMPAIRED_AFTER_S if state is State.IMPAIRED else math.inf
        self._reporter.record_unconfirmed(awaits_password=state is State.LOCKED or self._policy.known.prompting)
        if now > self._warn_at:
            self._warn_at, why = math.inf, self._status.why()
            if why["remedy"] and self._profiles.problem is not LOCKED_AWAY:  # That has had a notification of its own.
                self._reporter.warn(why["cause"], why["remedy"], Code.WARNING_IMPAIRED)
        if not (self._policy.known.facts.trial and time.time() > (self._store.saved.trial_until or math.inf)):
            self._reminded_at = -math.inf
        elif now >= self._reminded_at + REMIND_OF_TRIAL_EVERY_S:
            self._reminded_at = now
            self._tasks.spawn(self._offer_to_arm())

    async def _offer_to_arm(self) -> None:
        text = f"Locks it would have made: {self._store.saved.would_have_locked}. `typeguard arm` starts protection."
        if await self._notifier.ask("The TypeGuard trial is over", text, {"arm": "Protect now"}):
            self._operations.arm()
