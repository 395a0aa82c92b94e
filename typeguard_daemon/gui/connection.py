"""A window's connection to the daemon: its status, its requests, and asking again after a lock."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from typeguard_daemon.choices import Act
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui.background import Failed, Poll, Then, Worker, ignore
from typeguard_daemon.gui.confirmation import Confirmation, confirm
from typeguard_daemon.service.client import Client
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.status import ChannelStatus, GetStatus, Status, awaits_password
from typeguard_daemon.service.protocol import NoAnswer, NotRunning, ProofNeeded, State

ATTENTIVE_MS, IDLE_MS = 250, 2000


class Declined(TypeGuardError):
    def __init__(self) -> None:
        super().__init__("Nothing was changed", "You can ask again at any time", code="declined")


class Connection(QObject):
    """One socket, which is reopened when the daemon comes back. Replies arrive in the order of the requests."""

    changed = Signal()
    closed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.status: Status | None = None
        """None while the daemon cannot be reached."""
        self.problem: TypeGuardError | None = None
        """Why the daemon cannot be reached. It is also None before the first reply."""
        self.confirming = False
        """A refused request is waiting for the password, or for the owner to confirm it."""
        self._confirmation: Confirmation | None = None
        self._window = window
        self._client: Client | None = None
        self.worker = Worker(self, self._hang_up)
        self.chores = Worker(self)
        """For slow work that does not use the socket."""
        self._poll = Poll(self.worker, self._fetch_status, ATTENTIVE_MS, self._see, self._lose)
        self._poll.start()

    @property
    def state(self) -> State | None:
        return State(self.status["state"]) if self.status else None

    @property
    def needs_proof(self) -> bool:
        return bool(self.status and self.status["proof"]["needed"])

    def forbids(self, act: Act) -> bool:
        return bool(self.status and act in self.status["policy"]["forbids"])

    @property
    def channels(self) -> dict[str, ChannelStatus]:
        return self.status["channels"] if self.status else {}

    def attend(self, closely: bool) -> None:
        self._poll.rest_ms = ATTENTIVE_MS if closely else IDLE_MS
        self._poll.start()

    def call[R](self, request: Request[R]) -> R:
        """Blocks, so only work given to `worker` may call it."""
        try:
            self._client = self._client or Client()
            return self._client.send(request)
        except NotRunning, NoAnswer, OSError:
            self._hang_up()
            raise

    def ask[R](self, request: Request[R], then: Then[R] = ignore, failed: Failed = ignore) -> None:
        """A request that locks the screen for want of proof is repeated only if the owner then agrees."""

        def answered(reply: Any) -> None:
            if "state" in reply:
                self._see(reply)
            then(reply)

        def refused(error: TypeGuardError) -> None:
            if isinstance(error, NotRunning):  # A quick restart can fall between two polls.
                self._lose(error)
            if isinstance(error, ProofNeeded):
                self.confirming = True
                self.after_unlock(partial(self._ask_again, error, send, give_up), give_up)
            else:
                failed(error)

        def give_up(error: TypeGuardError) -> None:
            self.confirming = False
            failed(error)

        send = partial(self.worker.run, partial(self.call, request), answered, refused)
        send()

    def after_unlock(self, then: Then[Status], failed: Failed) -> None:
        """Waits for the lock screen, or for the system's password prompt that stands in for it."""

        def look(status: Status) -> None:
            self._see(status)
            if not awaits_password(status):
                finish(then, status)

        def finish(deliver: Then[Any], outcome: object) -> None:
            poll.stop()
            poll.deleteLater()
            deliver(outcome)

        poll = Poll(self.worker, self._fetch_status, ATTENTIVE_MS, look, partial(finish, failed))
        poll.start()

    def close(self) -> None:
        self._poll.stop()
        self.worker.close()
        self.chores.close()
        self.closed.emit()

    def _fetch_status(self) -> Status:
        return self.call(GetStatus())

    def _ask_again(self, refusal: ProofNeeded, send: partial[None], failed: Failed, status: Status) -> None:
        def answered(agreed: bool) -> None:
            self._confirmation = None
            if agreed:
                self.confirming = False
                send()
            else:
                failed(Declined())

        if status["proof"]["needed"]:  # The prompt was cancelled, or the lock ended with no password.
            failed(
                TypeGuardError(
                    f"{refusal.cause}, because no password was given",
                    "Ask again, and give it",
                    code="no_password_given",
                )
            )
            return
        question = (
            f"Before you gave your password, someone asked to {refusal.change}.\n\nIf that was you, it can be done now."
        )
        if self._confirmation:
            self._confirmation.reject()
        self._confirmation = confirm(self._window, "Confirm a change", question, "Do it now", "Do not", answered)

    def _see(self, status: Status) -> None:
        # The minute after the password is over, and agreeing would now only lock the screen again.
        if self._confirmation and (status["proof"]["needed"] or status["state"] == State.LOCKED):
            self._confirmation.reject()
        if status != self.status:
            self.status, self.problem = status, None
            self.changed.emit()

    def _lose(self, error: TypeGuardError) -> None:
        # It signals each time, because with no daemon the windows follow whether there is a profile on disk.
        self.status, self.problem = None, error
        self.changed.emit()

    def _hang_up(self) -> None:
        if self._client:
            self._client.close()
        self._client = None
