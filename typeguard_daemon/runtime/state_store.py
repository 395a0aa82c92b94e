"""Keeps the saved state's file up to date, and tries again when it cannot be written."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.saved_state import SavedState


class StateStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.saved = self._written = SavedState.read(path)
        self.problem: TypeGuardError | None = None
        self._deadlines: Callable[[], dict[str, Any]] = dict

    def take_deadlines_from(self, deadlines: Callable[[], dict[str, Any]]) -> None:
        """`deadlines` is called at every write, because the wall clock may have jumped since the last."""
        self._deadlines = deadlines

    def remember(self, **changes: Any) -> None:
        self.saved = self.saved.but(**changes)
        if self.saved != self._written:
            self.write()

    def write(self) -> bool:
        self.saved = self.saved.but(**self._deadlines())
        try:
            self.saved.write(self._path)
        except TypeGuardError as error:
            self.problem = error.with_traceback(None)
            return False
        self._written, self.problem = self.saved, None
        return True
