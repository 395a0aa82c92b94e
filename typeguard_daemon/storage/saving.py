"""Tells a file that has been saved from one that an editor is still saving."""

from pathlib import Path

from typeguard_daemon import desktop
from typeguard_daemon.storage import files

PATIENCE_S = 8.0
"""How long a file that looks unfinished must stay unchanged before it is accepted."""


class SavedFile:
    """Editors empty or remove a file before they write it, so for a moment it may be incomplete."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamps: list[files.Stamp] | None = None
        self._believed_at = float("-inf")
        self.pending = False
        """Whether it has changed since `accept` last returned True."""

    def look(self, now: float, *others: Path) -> bool:
        """Whether it, or one of `others`, has changed since the last look."""
        stamps = [files.stamp(path) for path in (self._path, *others)]
        if stamps == self._stamps:
            return False
        if self._stamps is not None:  # What is found at the start was saved earlier.
            self._believed_at = now + PATIENCE_S
        self._stamps, self.pending = stamps, True
        return True

    def accept(self, now: float, looks_whole: bool) -> bool:
        """Call it after reading the file. True if what was read is the finished save."""
        rested = looks_whole or now >= self._believed_at
        unchanged = self._stamps is not None and files.stamp(self._path) == self._stamps[0]
        self.pending = not (rested and unchanged) or desktop.files.open_for_writing(self._path)
        return not self.pending
