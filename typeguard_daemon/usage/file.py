"""The totals of each of the last days of use."""

import uuid
from datetime import date
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.storage.files import write_atomically

DAYS_KEPT = 60
"""Only days with use are counted, so a wrong clock erases nothing."""


class UsageFile(BaseModel):
    format: Literal[1] = 1
    id: str = Field(default_factory=lambda: str(uuid.uuid4()))
    """Tells two reports of the same use from reports of different use, whatever the computer is called."""
    days: dict[date, Counts] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        """A missing or damaged file gives no days."""
        try:
            return cls.model_validate_json(path.read_bytes())
        except FileNotFoundError, ValidationError:
            return cls()

    @classmethod
    def add(cls, path: Path, day: date, counts: Counts) -> None:
        stored = cls.read(path)
        stored.days[day] = Counts.total([stored.days.get(day, Counts()), counts])
        stored.days = dict(list(stored.days.items())[-DAYS_KEPT:])
        write_atomically(path, stored.model_dump_json().encode())
