"""Logs each change of state, and reminds the owner of a lasting fault, an expired trial or a required enrolment."""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine
from typing import Any

from typeguard_daemon.desktop import launchers, process, system
from typeguard_daemon.desktop.interface import Notifier
from typeguard_daemon.errors import as_line
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.profile_holder import LOCKED_AWAY, ProfileHolder
from typeguard_daemon.runtime.question import LockQuestion
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.runtime.status import StatusReport
from typeguard_daemon.runtime.tasks import Tasks
from typeguard_daemon.service.messages.profile import NO_USABLE_PROFILE
from typeguard_daemon.service.operations import Operations
from typeguard_daemon.service.protocol import State
from typeguard_daemon.storage.event_codes import Code

WARN_IMPAIRED_AFTER_S = 30
REMIND_OF_TRIAL_EVERY_S = 24 * 3600
REMIND_TO_ENROL_EVERY_S = 2 * 3600


class _Reminder:
    """One notification at a time, which is taken down as soon as it no longer applies."""

    def __init__(self, show: Callable[[], Coroutine[Any, Any, None]], every_s: float, tasks: Tasks) -> None:
        self._show, self._every_s, self._tasks = show, every_s, tasks
        self._showing: asyncio.Task[None] | None = None
        self._next_at = -math.inf

    def start_afresh(self) -> None:
        self._next_at = -math.inf

    def tend(self, applies: bool, now: float) -> None:
        is_due = applies and now >= self._next_at
        if self._showing and (is_due or not applies):
            self._showing.cancel()
            self._showing = None
        if is_due:
            self._showing, self._next_at = self._tasks.spawn(self._show()), now + self._every_s


class Reminders:
    def __init__(
        self,
        policy: PolicyRunner,
        configuration: SettingsWatch,
        status: StatusReport,
        profiles: ProfileHolder,
        operations: Operations,
        question: LockQuestion,
        notifier: Notifier,
        store: StateStore,
        reporter: Reporter,
        tasks: Tasks,
    ) -> None:
        self._policy, self._status, self._profiles, self._operations = policy, status, profiles, operations
        self._configuration, self._notifier, self._store, self._reporter = configuration, notifier, store, reporter
        self._question = question
        self._state: State | None = None
        self._warn_at = math.inf
        self._warning: str | None = None
        self._of_impairment = _Reminder(self._warn, math.inf, tasks)
        self._to_arm = _Reminder(self._offer_to_arm, REMIND_OF_TRIAL_EVERY_S, tasks)
        self._to_enrol = _Reminder(self._offer_to_enrol, REMIND_TO_ENROL_EVERY_S, tasks)

    def tend(self) -> None:
        now = system.now()
        if (state := self._policy.state) is not self._state:
            self._state = state
            self._reporter.record(Code(state), self._status.why()["cause"])
            self._warn_at = now + WARN_IMPAIRED_AFTER_S if state is State.IMPAIRED else math.inf
            self._warning = None
            self._of_impairment.start_afresh()
        self._reporter.record_unconfirmed(awaits_password=state is State.LOCKED or self._policy.known.prompting)
        if now > self._warn_at:
            self._warn_at, why = math.inf, self._status.why()
            self._reporter.record(Code.WARNING_IMPAIRED, why["cause"])
            if self._profiles.problem is not LOCKED_AWAY:  # A locked keyring has had a notification of its own.
                self._warning = as_line(why)
        # The question after a fault's lock already names the fault.
        self._of_impairment.tend(bool(self._warning) and self._question.lock is None, now)
        facts = self._policy.known.facts
        is_over = facts.on and facts.trial and time.time() > (self._store.saved.trial_until or math.inf)
        self._to_arm.tend(is_over and now >= self._policy.known.paused_until, now)
        self._to_enrol.tend(self._must_enrol and not facts.enrolling, now)

    @property
    def _must_enrol(self) -> bool:
        settings, problem = self._configuration.settings, self._profiles.problem
        has_none = problem.code in NO_USABLE_PROFILE if problem else not self._profiles.expected
        return settings.enabled and settings.require_enrolment and has_none

    async def _warn(self) -> None:
        if await self._notifier.ask("TypeGuard needs attention", self._warning or "", {"open": "Open TypeGuard"}):
            process.launch([*launchers.own_command(), "tray"])

    async def _offer_to_arm(self) -> None:
        text = f"Locks it would have made: {self._store.saved.would_have_locked}. Nothing locks until you protect."
        if await self._notifier.ask("The TypeGuard trial is over", text, {"arm": "Protect now"}):
            self._operations.arm()

    async def _offer_to_enrol(self) -> None:
        text = "It locks the screen when someone else types. Setting it up takes about five minutes."
        if await self._notifier.ask("Your admin requires TypeGuard", text, {"enrol": "Set it up now"}):
            process.launch([*launchers.own_command(), "enroll"])
