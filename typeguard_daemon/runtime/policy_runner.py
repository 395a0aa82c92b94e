"""Feeds the lock policy, and carries out the actions that it returns."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from typeguard_daemon.checks.face.kind import FACE
from typeguard_daemon.desktop import password, system
from typeguard_daemon.desktop.interface import Screen
from typeguard_daemon.engine.events import DoubtDropped, Flagged, Locked, Unlocked
from typeguard_daemon.runtime.drawing_check import Check
from typeguard_daemon.runtime.engine_host import EngineHost
from typeguard_daemon.runtime.face_camera import FaceCamera
from typeguard_daemon.runtime.policy import actions, events, rules
from typeguard_daemon.runtime.policy.state import NEVER, PolicyState
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.question import LockQuestion
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.runtime.tasks import Tasks
from typeguard_daemon.service.protocol import ProofNeeded, State
from typeguard_daemon.storage.event_codes import Code

PROMPT_S = 120.0
_DEADLINES = ("paused_until", "quiet_until", "fault_lock_at")


def _lasting(state: PolicyState) -> tuple[object, ...]:
    """The part of the state that is saved for the next start."""
    return *(getattr(state, name) for name in _DEADLINES), state.lock, state.overdue and state.overdue.lock


class PolicyRunner:
    def __init__(
        self,
        screen: Screen,
        engine: EngineHost,
        profiles: ProfileHolder,
        face: FaceCamera,
        question: LockQuestion,
        store: StateStore,
        reporter: Reporter,
        tasks: Tasks,
    ) -> None:
        self._screen, self._engine, self._profiles, self._question = screen, engine, profiles, question
        self._face, self._store, self._reporter, self._tasks = face, store, reporter, tasks
        self._known = PolicyState()
        self._check: tuple[Check, asyncio.Task[None]] | None = None
        self._glance: asyncio.Task[None] | None = None
        self._prompt: asyncio.Task[None] | None = None
        self.locking: asyncio.Task[None] | None = None
        """The latest attempt to lock."""

    @property
    def known(self) -> PolicyState:
        return self._known

    @property
    def state(self) -> State:
        return self._known.state(system.now())

    @property
    def judging(self) -> bool:
        return self._known.judging(system.now())

    def take_over(self, same_login: bool) -> None:
        """Carries on an earlier daemon's deadlines and locks. Call it once the screen has been looked at."""
        left = self._store.saved
        times = (getattr(left, name) for name in _DEADLINES)
        paused, quiet, fault = (NEVER if wall is None else system.from_wall(wall) for wall in times)
        held = actions.Lock(*left.open_lock) if left.open_lock else None
        overdue = actions.Lock(*left.overdue_lock) if left.overdue_lock and same_login else None
        self._store.take_deadlines_from(self._to_save)
        self.feed(events.Restarted(paused, quiet, fault, held, overdue))
        self._store.write()

    def feed(self, event: events.Event) -> list[actions.Action]:
        before = self._known
        self._known, due = rules.step(before, event, system.now())
        recorded = _lasting(before) == _lasting(self._known) or self._store.write()
        if self._prompt and not self._known.prompting:
            self._prompt.cancel()
            self._prompt = None
        if self._check and self._known.check is None:
            self._check[1].cancel()
            self._check = None
        if self._glance and self._known.glance is None:
            self._glance.cancel()
            self._glance = None
        for action in due:
            if isinstance(action, actions.Lock) and action.kind == "fault" and not recorded:
                self.feed(events.LockNotRecorded())
            else:
                self._carry_out(action)
        self._question.follow(self._known, system.now())
        return due

    def authorise(self, change: str, proven: bool = False) -> None:
        """Raises ProofNeeded, and asks for the password, unless the change may be made now."""
        if actions.Grant() not in self.feed(events.Weakening(change, proven)):
            self._tasks.spawn(self._record_refusal(change))
            raise ProofNeeded(change)
        self._reporter.allowed(change)

    def notice_typing(self, t: float) -> None:
        if self._check and self._check[0].typed_on(t):
            self.feed(events.CheckEnded("was ignored"))

    async def attempt_ended(self) -> None:
        if self.locking:
            await asyncio.shield(self.locking)

    async def finish(self) -> None:
        """Closes the question and the password prompt, and lets a lock complete, before the daemon exits."""
        self._question.close()
        self.feed(events.PasswordEnded(given=False))
        await self.attempt_ended()

    def _to_save(self) -> dict[str, Any]:
        known, times = self._known, {name: getattr(self._known, name) for name in _DEADLINES}
        return {name: None if t == NEVER else system.to_wall(t) for name, t in times.items()} | {
            "open_lock": known.lock and (known.lock.kind, known.lock.cause),
            "overdue_lock": known.overdue and (known.overdue.lock.kind, known.overdue.lock.cause),
        }

    def _carry_out(self, action: actions.Action) -> None:
        if (
            isinstance(action, actions.Lock | actions.WouldLock)
            and action.channel == FACE.name
            and not self._known.overdue
        ):
            self._engine.send(Flagged(system.now()))
        match action:
            case actions.Lock():
                if action.kind == "typist" and self._known.overdue is None:
                    self._engine.send(Locked())
                if action.channel == FACE.name and self._known.overdue is None:
                    self._face.note_lock()
                self.locking = self._tasks.spawn(self._lock(action))
            case actions.ShowCheck(lock):
                check = Check(self._profiles.require().drawing)
                self._check = check, self._tasks.spawn(self._run_check(check, lock))
            case actions.TakeGlance(at_rest):
                self._glance = self._tasks.spawn(self._run_glance(at_rest))
            case actions.AskPassword(reason):
                self._prompt = self._tasks.spawn(self._ask_password(reason))
            case actions.Explain(lock):
                self._reporter.record(Code.UNLOCK, "The screen was unlocked")
                self._question.ask(lock)
            case actions.Warn(cause):
                self._reporter.warn(
                    cause, code=Code.WARNING_FAULT if self._known.can_lock else Code.WARNING_CANNOT_LOCK
                )
            case actions.WouldLock(channel):
                self._reporter.record(Code.WOULD_LOCK, "The typist did not match the owner during the trial", channel)
                self._store.remember(would_have_locked=self._store.saved.would_have_locked + 1)
            case actions.RestoreTrust(unlocked):
                self._engine.send(Unlocked(system.now()) if unlocked else DoubtDropped())

    async def _record_refusal(self, change: str) -> None:
        await asyncio.sleep(0)  # Let the lock start first, because writing the log can be slow.
        self._reporter.proof_needed(change)

    async def _lock(self, lock: actions.Lock) -> None:
        locker = None
        try:
            locker = await self._screen.lock()
        finally:  # An attempt that never ended would hold back every later lock.
            self.feed(events.LockEnded(locker is not None))
        if locker:
            self._reporter.record(Code(f"lock.{lock.kind}"), f"{lock.cause} (locked with {locker})", lock.channel)

    async def _ask_password(self, reason: str) -> None:
        given = False
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(PROMPT_S):
                    given = await password.ask_password(f"{reason}.")
        finally:
            if self._prompt is asyncio.current_task():
                self._prompt = None
                self.feed(events.PasswordEnded(given))
        if given:
            self._reporter.record(Code.PROOF, "The password was given at the system's prompt")

    async def _run_glance(self, at_rest: bool) -> None:
        verdict = None
        try:
            verdict = await self._face.glance(at_rest)
        finally:  # A glance that never ended would hold back a lock.
            if self._glance is asyncio.current_task():
                self._glance, held = None, self._known.held_for_glance
                if actions.RestoreTrust() in self.feed(events.GlanceEnded(verdict)) and held:
                    self._reporter.record(Code.CHECK_PASSED, f"{held.cause}, but the face did", FACE.name)

    async def _run_check(self, check: Check, instead_of: actions.Lock) -> None:
        self._reporter.record(Code.CHECK, f"{instead_of.cause}, so the drawing was asked for", instead_of.channel)
        try:
            failure = await check.failure()
        except Exception:  # Whatever goes wrong, the lock that was held back must come.
            logging.getLogger("typeguard").exception("The drawing check failed")
            failure = "failed"
        self._check = None
        if actions.RestoreTrust() in self.feed(events.CheckEnded(failure)):
            self._reporter.record(Code.CHECK_PASSED, "The drawing matched the owner's")
