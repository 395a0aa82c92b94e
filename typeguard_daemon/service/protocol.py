"""What the daemon and its clients agree on. docs/socket.md describes every request."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from enum import StrEnum
from pathlib import Path
from time import monotonic, sleep

from typeguard_daemon.desktop import files
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.files import make_private_folder

MAX_REQUEST_BYTES = 64 * 2**10
MAX_REPLY_BYTES = 8 * 2**20
MAX_CLIENTS = 32
MAX_REQUESTS_PER_S = 200
_HANDOVER_S = 3


class State(StrEnum):
    OFF = "off"
    WATCHING = "watching"
    PROTECTING = "protecting"
    IMPAIRED = "impaired"
    LOCKED = "locked"
    PAUSED = "paused"


JUDGING = frozenset({State.WATCHING, State.PROTECTING, State.IMPAIRED})


class Answer(StrEnum):
    """What the owner may say after a lock."""

    ME = "me"
    SOMEONE_ELSE = "someone-else"
    PAUSE_HOUR = "pause-hour"
    PAUSE_TODAY = "pause-today"


ANSWER_LABELS = {
    Answer.ME: "That was me",
    Answer.SOMEONE_ELSE: "Someone else",
    Answer.PAUSE_HOUR: "Pause for an hour",
    Answer.PAUSE_TODAY: "Pause for today",
}


class NotRunning(TypeGuardError):
    exit_code = 3

    def __init__(self) -> None:
        remedy = "Start it with `typeguard service install`, or `typeguard run`"
        super().__init__("TypeGuard is not running", remedy, code="not_running")


class NoAnswer(TypeGuardError):
    """The connection is of no more use, since the late reply may yet come."""

    def __init__(self) -> None:
        super().__init__("TypeGuard does not answer", "Restart it with `typeguard service start`", code="no_answer")


class ProofNeeded(TypeGuardError):
    """The request would weaken protection, so it was dropped and the owner is being asked for the password."""

    exit_code = 4

    def __init__(self, change: str) -> None:
        super().__init__(
            f"The request to {change} was dropped",
            "Give your password, then ask again within a minute",
            code="proof_needed",
        )
        self.change = change


class AlreadyRunning(TypeGuardError):
    def __init__(self) -> None:
        super().__init__("TypeGuard is already running", "See `typeguard status`", code="already_running")


@contextmanager
def only_instance(lock_file: Path) -> Iterator[None]:
    """The daemon holds this while it runs, and a command while it changes files in the daemon's place."""
    make_private_folder(lock_file.parent)
    if files.would_take_over(lock_file.parent):  # Its user could not open what root left there.
        raise TypeGuardError(
            f"{lock_file.parent} belongs to another user", "Run this as that user", code="not_own_folder"
        )
    with os.fdopen(os.open(lock_file, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        deadline = monotonic() + _HANDOVER_S
        while not files.try_lock(file.fileno()):
            if monotonic() > deadline:
                raise AlreadyRunning
            sleep(0.05)
        yield


def in_words(seconds: float) -> str:
    """Such as "90 minutes" or "4 hours 14 minutes"."""
    minutes = round(seconds / 60)
    hours = minutes // 60 if minutes >= 120 else 0
    counts = {"hour": hours, "minute": minutes - 60 * hours} if minutes else {"second": math.ceil(seconds)}
    return " ".join(f"{count} {unit}{'s' * (count > 1)}" for unit, count in counts.items() if count)


def seconds_until_midnight() -> float:
    now = datetime.now()
    return datetime.combine(now.date() + timedelta(days=1), time()).timestamp() - now.timestamp()
