"""Holds the totals of use that are not yet on disk, and adds them to the file now and then."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from typeguard_daemon.desktop import system
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage import files
from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.usage.file import UsageFile

SAVE_EVERY_S = 900.0


class UsageCounter:
    def __init__(self, path: Path) -> None:
        self._path, self._day = path, date.today()
        self._save_at = system.now() + SAVE_EVERY_S
        self._locked_for_typist = False
        self.unsaved = Counts()

    def note(self, code: Code) -> None:
        if code in {Code.LOCK_TYPIST, Code.LOCK_FACE}:
            self.unsaved.locks += 1
            self._locked_for_typist = code is Code.LOCK_TYPIST
        elif code.event == "answer":
            self.unsaved.someone_else += self._locked_for_typist and code is Code.ANSWER_SOMEONE_ELSE
            self._locked_for_typist = False

    def tend(self) -> None:
        if system.now() >= self._save_at or date.today() != self._day:
            self.save()

    def save(self) -> None:
        if self.unsaved != Counts():
            with suppress(OSError, TypeGuardError):  # On a full disk the totals wait for the next try.
                UsageFile.add(self._path, self._day, self.unsaved)
                self.unsaved = Counts()
        self._day, self._save_at = date.today(), system.now() + SAVE_EVERY_S

    def erase(self) -> None:
        """Call it when the profile is erased or replaced, since the totals describe that profile."""
        self.unsaved = Counts()
        files.erase(self._path)
