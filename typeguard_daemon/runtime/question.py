"""Asks the owner, after an unlock, who was typing: in one place, and only for as long as they can answer."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from typeguard_daemon.choices import Act
from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.interface import Notifier
from typeguard_daemon.engine.events import Answered
from typeguard_daemon.runtime.engine_host import EngineHost
from typeguard_daemon.runtime.policy.actions import Lock
from typeguard_daemon.runtime.policy.state import PolicyState
from typeguard_daemon.runtime.tasks import Tasks
from typeguard_daemon.service.messages.status import Offer
from typeguard_daemon.service.protocol import ANSWER_LABELS, Answer, in_words, seconds_until_midnight
from typeguard_daemon.service.server import Caller
from typeguard_daemon.storage.admin_policy import AdminPolicy

OFFER_S = 600.0
FOR_A_PERSON = {"typist", "face"}
"""The kinds of lock that "that was me" can answer."""
_MOST_BUTTONS = 3  # GNOME shows no more.
_WARN_AHEAD_S = 2.0
"""The warning must be on screen before the proof ends, and the notification is renewed only once a second."""
_TITLE = "TypeGuard locked the screen"


@dataclass
class _Question:
    lock: Lock
    ends_at: float
    is_late: bool = False
    """The proof of the unlock has ended, so an answer that weakens protection locks the screen again."""
    is_repeated: bool = False
    """The owner answered too late, has now given the password, and must choose the answer again."""
    may_notify: bool = True
    needs_window: bool = False
    """No notification can ask it, so the tray's window should."""


class LockQuestion:
    def __init__(
        self,
        notifier: Notifier,
        engine: EngineHost,
        tasks: Tasks,
        settings: Callable[[], AdminPolicy],
        on_answer: Callable[[Answer], None],
    ) -> None:
        self._notifier, self._engine, self._tasks = notifier, engine, tasks
        self._settings, self._on_answer = settings, on_answer
        self._open: _Question | None = None
        self._shown: tuple[str, dict[str, str]] | None = None
        """The notification's text and buttons."""
        self._asking: asyncio.Task[None] | None = None
        self._refused: Caller | None = None
        self._clicked = False

    @property
    def lock(self) -> Lock | None:
        """The lock that the owner has not yet answered for."""
        return self._open.lock if self._open else None

    @property
    def offer(self) -> Offer | None:
        if (question := self._open) is None:
            return None
        return Offer(
            kind=question.lock.kind,
            cause=question.lock.cause,
            answers=self._answers(question),
            warning=self._warning(question),
            notifying=self._shown is not None,
            needs_window=question.needs_window,
        )

    def leave_to(self, caller: Caller) -> None:
        """`caller` was refused for lack of proof, and will ask the owner to confirm. No notification competes."""
        self._refused = caller
        if self._open:
            self._open.may_notify = False

    def ask(self, lock: Lock) -> None:
        """Call it when one of TypeGuard's locks has been unlocked."""
        caller, clicked, self._refused, self._clicked = self._refused, self._clicked, None, False
        if lock.kind == "request":
            if not (clicked or (caller and caller.connected)):
                text = f"{lock.cause}. That was dropped. If it was you, ask again within a minute."
                self._tasks.spawn(self._notifier.tell(_TITLE, text))
            if self._open:  # It may have been a late answer, which can now be given again.
                self._open.ends_at, self._open.is_repeated = system.now() + OFFER_S, clicked
        elif lock.kind in FOR_A_PERSON or (lock.kind == "fault" and self._open is None):
            self.close()
            self._open = _Question(lock, system.now() + OFFER_S)
        elif lock.kind == "fault":  # Keep the open question, which also offers a pause, and only report the fault.
            self._tasks.spawn(self._notifier.tell(_TITLE, f"{lock.cause}."))

    def follow(self, known: PolicyState, now: float) -> None:
        """Call it after each step of the lock policy."""
        if (question := self._open) is None:
            return
        proving = any(lock and lock.kind == "request" for lock in (known.attempt, known.lock))
        is_moot = not known.armed or known.facts.enrolling or now < known.paused_until
        if is_moot or (now >= question.ends_at and not proving):
            self._engine.send(Answered(now, was_owner=False))
            self.close()
            return
        question.is_late = known.needs_proof(now + _WARN_AHEAD_S)
        # GNOME would queue the password prompt's explanation behind the question.
        is_free = known.screen_open and not (known.attempt or known.prompting)
        self._show(question if is_free and question.may_notify else None)

    def close(self) -> None:
        self._open = None
        self._show(None)

    def _answers(self, question: _Question) -> dict[Answer, str]:
        """Only those that the admin's policy allows, and with the length of pause that it would give."""
        settings, labels = self._settings(), dict(ANSWER_LABELS)
        cap_s = settings.max_pause_minutes * 60
        if question.lock.kind not in FOR_A_PERSON:
            del labels[Answer.ME], labels[Answer.SOMEONE_ELSE]
        elif Act.THAT_WAS_ME in settings.forbids:
            del labels[Answer.ME]
        if cap_s < 3600:
            labels[Answer.PAUSE_HOUR] = f"Pause for {in_words(cap_s)}"
        if cap_s <= 3600:
            del labels[Answer.PAUSE_TODAY]
        elif cap_s < seconds_until_midnight():
            labels[Answer.PAUSE_TODAY] = f"Pause for {in_words(cap_s)}"
        return labels

    def _warning(self, question: _Question) -> str | None:
        which = "“That was me” or a pause" if Answer.ME in self._answers(question) else "A pause"
        return f"{which} now locks the screen first, for your password" if question.is_late else None

    def _show(self, question: _Question | None) -> None:
        wanted = None
        if question:
            note = self._warning(question) or "To confirm your answer, choose it again" * question.is_repeated
            text = " ".join(f"{sentence}." for sentence in (question.lock.cause, note) if sentence)
            wanted = text, {str(key): label for key, label in [*self._answers(question).items()][:_MOST_BUTTONS]}
        if wanted == self._shown:
            return
        if self._asking:
            self._asking.cancel()
        self._shown = wanted
        self._asking = self._tasks.spawn(self._notify(question, *wanted)) if question and wanted else None

    async def _notify(self, question: _Question, text: str, buttons: dict[str, str]) -> None:
        question.needs_window = not await self._notifier.can_ask()
        choice = None if question.needs_window else await self._notifier.ask(_TITLE, text, buttons)
        self._asking = self._shown = None
        # A notification that was dismissed stays away. One that was answered too late returns after the password.
        question.may_notify = self._clicked = choice is not None
        if choice:
            self._on_answer(Answer(choice))
            self._clicked = False
