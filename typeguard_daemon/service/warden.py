"""Carries out the policy's actions: locks, warns, asks the owner, and keeps the record."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any, Protocol

from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.notifications import Notifier
from typeguard_daemon.desktop.screen import Screen
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recordings.strokes import Strokes
from typeguard_daemon.service import policy
from typeguard_daemon.service.check import Check
from typeguard_daemon.service.policy import NEVER, Guard
from typeguard_daemon.service.protocol import ANSWER_LABELS, Answer, ProofNeeded
from typeguard_daemon.storage.audit import AuditLog, Entry
from typeguard_daemon.storage.memory import Memory
from typeguard_daemon.storage.paths import Paths

OFFER_S = 600.0
_LASTING = ("paused_until", "quiet_until", "fault_lock_at")
_log = logging.getLogger("typeguard")


class Trust(Protocol):
    limit: float | None
    model: str | None

    @property
    def drawing(self) -> tuple[Strokes, ...]: ...

    def restore(self) -> None: ...

    def set_aside_doubted(self) -> None: ...

    def forget_doubted(self) -> None: ...


def _reason(lock: policy.Lock) -> str:
    dropped = " That was dropped. If it was you, ask again within a minute." if lock.kind == "request" else ""
    return f"{lock.cause}.{dropped}"


class Warden:
    def __init__(
        self,
        paths: Paths,
        screen: Screen,
        notifier: Notifier,
        trust: Trust,
        on_answer: Callable[[Answer], Coroutine[Any, Any, None]],
    ) -> None:
        self._paths = paths
        self._screen = screen
        self.notifier = notifier
        self._trust = trust
        self._on_answer = on_answer
        self._tasks: set[asyncio.Task[None]] = set()
        self._question: asyncio.Task[None] | None = None
        self._check: tuple[Check, asyncio.Task[None]] | None = None
        self.audit = AuditLog(paths.events)
        self.memory = Memory.read(paths.memory)
        self.storage_problem: TypeGuardError | None = None
        self.offer: policy.Lock | None = None
        """The lock that the owner has not yet answered for."""
        self.locking: asyncio.Task[None] | None = None
        now = system.now()
        times = {name: getattr(self.memory, name) for name in _LASTING}
        paused, quiet, fault = (NEVER if wall is None else system.from_wall(wall) for wall in times.values())
        # The wall clock may have been set back since they were saved.
        self.guard = Guard(
            paused_until=paused, quiet_until=min(quiet, now + policy.PROOF_S), fault_lock_at=min(fault, now)
        )

    def feed(self, event: policy.Event) -> list[policy.Action]:
        before = self.guard
        self.guard, actions = policy.step(before, event, system.now())
        changed = {
            name: getattr(self.guard, name) for name in _LASTING if getattr(self.guard, name) != getattr(before, name)
        }
        recorded = self.remember(**{name: None if t == NEVER else system.to_wall(t) for name, t in changed.items()})
        if self._check and self.guard.check is None:
            self._check[1].cancel()
            self._check = None
        for action in actions:
            match action:
                case policy.Lock(kind="fault") if not recorded:
                    self.feed(policy.LockNotRecorded())
                case policy.Lock():
                    self.locking = self.spawn(self._lock(action))
                case policy.ShowCheck(lock):
                    check = Check(self._trust.drawing)
                    self._check = check, self.spawn(self._run_check(check, lock))
                case policy.Explain(lock):
                    self.record("unlock", "The screen was unlocked")
                    self.remember(open_lock=None)
                    self._explain(lock)
                case policy.Warn(cause):
                    self.warn(cause)
                case policy.WouldLock(channel):
                    self.record("would_lock", "The typist did not match the owner during the trial", channel)
                    self.remember(would_have_locked=self.memory.would_have_locked + 1)
                case policy.RestoreTrust():
                    self._trust.restore()
        return actions

    def authorise(self, change: str, proven: bool = False) -> None:
        if policy.Grant() not in self.feed(policy.Weakening(change, proven)):
            self.spawn(self._record_refusal(change))
            raise ProofNeeded(change)
        self.record("allowed", f"A request to {change}")

    def notice_typing(self, t: float) -> None:
        if self._check and self._check[0].typed_on(t):
            self.feed(policy.CheckEnded("was ignored"))

    def resume_lock(self) -> None:
        """Takes over a lock that an earlier daemon made, so that its unlock still proves the owner."""
        if self.memory.open_lock and self.guard.was_locked:
            self.guard = replace(self.guard, lock=policy.Lock(*self.memory.open_lock))
        else:
            self.remember(open_lock=None)

    def remember(self, **changes: Any) -> bool:
        memory = self.memory.but(**changes)
        if memory != self.memory:
            self.memory = memory
            try:
                memory.write(self._paths.memory)
            except TypeGuardError as error:
                self.storage_problem = error
                return False
            self.storage_problem = None
        return True

    def record(self, event: str, cause: str, channel: str | None = None) -> None:
        _log.info("%s: %s", event, cause)
        try:
            self.audit.add(Entry(event, cause, channel, self._trust.limit, self._trust.model))
        except (OSError, TypeGuardError):
            self.storage_problem = TypeGuardError(f"Cannot write {self._paths.events}", "Free some disk space")

    def warn(self, cause: str, remedy: str = "See `typeguard status`") -> None:
        self.record("warning", cause)
        self.tell("TypeGuard needs attention", f"{cause}. {remedy}.")

    def tell(self, title: str, text: str) -> None:
        self.spawn(self.notifier.tell(title, text))

    def close_offer(self) -> None:
        self.offer = None
        if self._question:
            self._question.cancel()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs work beside the loop. A failure that the user can act on becomes a warning."""

        async def reporting() -> None:
            try:
                await work
            except ProofNeeded:
                pass
            except TypeGuardError as error:
                self.warn(error.cause, error.remedy)

        task = asyncio.create_task(reporting())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def finish(self) -> None:
        """Lets a lock and its warnings complete before the daemon exits."""
        self.close_offer()
        if self.locking:
            await self.locking
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=3)

    async def _record_refusal(self, change: str) -> None:
        await asyncio.sleep(0)  # The lock goes first.
        self.record("refused", f"Someone asked to {change}, with no proof")

    async def _lock(self, lock: policy.Lock) -> None:
        if lock.kind == "typist":
            self._trust.set_aside_doubted()
        locker = await self._screen.lock()
        if locker:
            self.record("lock", f"{lock.cause} (locked with {locker})", lock.channel)
            self.remember(open_lock=(lock.kind, lock.cause))
        self.feed(policy.LockEnded(locker is not None))

    async def _run_check(self, check: Check, instead_of: policy.Lock) -> None:
        self.record("check", f"{instead_of.cause}, so the drawing was asked for", instead_of.channel)
        try:
            failure = await check.failure()
        except Exception:  # Whatever goes wrong, the lock that was held back must come.
            _log.exception("The drawing check failed")
            failure = "failed"
        self._check = None
        if policy.RestoreTrust() in self.feed(policy.CheckEnded(failure)):
            self.record("check_passed", "The drawing matched the owner's")

    def _explain(self, lock: policy.Lock) -> None:
        # An answer that came too late locks again; the question that it answered is then asked again.
        unanswered = self.offer if self.offer and self.offer.kind == "typist" != lock.kind else None
        self.close_offer()
        if unanswered and lock.kind != "asked":
            self.tell("TypeGuard locked the screen", _reason(lock))
        self.offer = unanswered or (None if lock.kind == "asked" else lock)
        if self.offer:
            self._question = self.spawn(self._ask(self.offer))

    async def _ask(self, lock: policy.Lock) -> None:
        labels = {str(answer): label for answer, label in ANSWER_LABELS.items()}
        try:
            async with asyncio.timeout(OFFER_S):
                if choice := await self.notifier.ask("TypeGuard locked the screen", _reason(lock), labels):
                    self.spawn(self._on_answer(Answer(choice)))
                await asyncio.Event().wait()  # A client may still answer.
        except TimeoutError:  # No answer means no.
            self.offer = None
            self._trust.forget_doubted()
