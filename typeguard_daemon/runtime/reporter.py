"""Tells what happened: in the audit log, in the totals of use, and to the owner by notification."""

import logging
import math

from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.interface import Notifier
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.runtime.tasks import Tasks
from typeguard_daemon.runtime.usage_counter import UsageCounter
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.audit_entry import Entry
from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.storage.paths import Paths

CONFIRMED_WITHIN_S = 90.0
"""A little longer than a proof lasts."""
_CONFIDENCE_LASTS_S = 60.0
_log = logging.getLogger("typeguard")


def _verb(change: str) -> str:
    """Matches a refused request to its repeat. The other words can differ, as a pause "for today" gets shorter."""
    return change.partition(" ")[0]


class Reporter:
    def __init__(self, paths: Paths, notifier: Notifier, tasks: Tasks) -> None:
        self._path, self._notifier, self._tasks = paths.events, notifier, tasks
        self._audit, self.usage = AuditLog(paths.events), UsageCounter(paths.usage)
        self._threshold: float | None = None
        self._model: str | None = None
        self._confidence: float | None = None
        self._judged_at = -math.inf
        self._unconfirmed: dict[str, str] = {}
        """By their verb, the changes that needed proof and have not been allowed since."""
        self._confirm_by = math.inf
        self.problem: TypeGuardError | None = None
        """Why the last entry could not be written."""

    def judging_with(self, threshold: float, model: str | None) -> None:
        """Sets the threshold and model that later entries record."""
        self._threshold, self._model = threshold, model

    def note_confidence(self, confidence: float | None) -> None:
        """Entries of the next minute record this confidence. None means that trust was restored with nothing judged."""
        self._confidence, self._judged_at = confidence, system.now()

    def record(self, code: Code, cause: str, channel: str | None = None) -> None:
        _log.info("%s: %s", code.event, cause)
        self.usage.note(code)
        is_fresh = system.now() - self._judged_at < _CONFIDENCE_LASTS_S
        confidence = round(self._confidence, 2) if is_fresh and self._confidence is not None else None
        entry = Entry.now(
            code, cause, channel=channel, confidence=confidence, threshold=self._threshold, model=self._model
        )
        try:
            self._audit.add(entry)
        except OSError, TypeGuardError:
            self.problem = TypeGuardError(f"Cannot write {self._path}", "Free some disk space", code="cannot_write")
        else:
            self.problem = None

    def proof_needed(self, change: str) -> None:
        """Logs an ordinary event, since every pause starts this way. `record_unconfirmed` logs the suspect case."""
        self._unconfirmed[_verb(change)], self._confirm_by = change, system.now() + CONFIRMED_WITHIN_S
        self.record(Code.REFUSED_PROOF_NEEDED, f"A request to {change} needs the owner's password")

    def allowed(self, change: str) -> None:
        self._unconfirmed.pop(_verb(change), None)
        self.record(Code.ALLOWED, f"A request to {change}")

    def record_unconfirmed(self, awaits_password: bool) -> None:
        """Call it at each tick. The owner's time to confirm a request starts when they have given the password."""
        if awaits_password:
            self._confirm_by = system.now() + CONFIRMED_WITHIN_S
        elif system.now() > self._confirm_by:
            for change in self._unconfirmed.values():
                self.record(Code.REFUSED_UNCONFIRMED, f"Someone asked to {change}, and the owner did not confirm it")
            self._unconfirmed.clear()

    def warn(self, cause: str, remedy: str = "See `typeguard status`", code: Code = Code.WARNING_PROBLEM) -> None:
        self.record(code, cause)
        self.tell("TypeGuard needs attention", f"{cause}. {remedy}.")

    def tell(self, title: str, text: str) -> None:
        self._tasks.spawn(self._notifier.tell(title, text))
