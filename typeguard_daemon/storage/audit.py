"""The audit log: what happened and why, for 30 days."""

import json
import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from typeguard_daemon.storage.audit_entry import Entry
from typeguard_daemon.storage.files import make_private_folder, stamp, write_atomically
from typeguard_daemon.storage.identity import user_name

KEPT_FOR = timedelta(days=30)
MAX_BYTES = 2 * 2**20
FOLLOW_EVERY_S = 0.5
_DAYS_TO_TRUST_CLOCK = 3


class AuditLog:
    def __init__(self, path: Path) -> None:
        self._path = path

    def add(self, entry: Entry) -> None:
        make_private_folder(self._path.parent)
        with os.fdopen(os.open(self._path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "rb+") as file:
            end = file.seek(0, os.SEEK_END)
            file.seek(max(end - 1, 0))
            cut_short = end and file.read(1) != b"\n"
            file.write(b"\n" * cut_short + entry.as_line().encode())
        if self._path.stat().st_size > MAX_BYTES:
            self.prune()

    def read(self) -> list[dict[str, Any]]:
        """Unexpired entries, in the order in which they were added."""
        return [vars(entry) for entry in _selected(self._entries(), None, None)]

    def follow(self, since: datetime | None = None, after_id: str | None = None) -> Iterator[list[Entry]]:
        """Yields the entries that are there, which may be none, and then waits for each batch of new ones.

        Pruning replaces the file, so the place in it is kept by id and not by offset.
        """
        seen_stamp, entries = stamp(self._path), self._entries()
        yield _selected(entries, since, after_id)
        while True:
            time.sleep(FOLLOW_EVERY_S)
            if (new_stamp := stamp(self._path)) != seen_stamp:
                seen = {entry.id for entry in entries}
                seen_stamp, entries = new_stamp, self._entries()
                if new := [entry for entry in entries if entry.id not in seen]:
                    yield new

    def prune(self) -> None:
        entries, now = self._entries(), datetime.now(UTC)
        kept = _added_since(entries, _trusted_time(entries, now) - KEPT_FOR, now)
        content = "".join(entry.as_line() for entry in kept).encode()
        if len(content) > MAX_BYTES:
            content = content[-MAX_BYTES // 2 :].partition(b"\n")[2]
        if content != self._content():
            write_atomically(self._path, content)

    def _content(self) -> bytes:
        try:
            return self._path.read_bytes()
        except FileNotFoundError:
            return b""

    def _entries(self) -> list[Entry]:
        """A line cut short by a crash is skipped."""
        entries, copies = [], Counter[bytes]()
        for line in self._content().splitlines():
            with suppress(ValueError, KeyError, TypeError, AttributeError):
                if "id" in (fields := json.loads(line)):
                    entry = Entry(**fields)
                else:
                    entry = Entry.from_first_release(fields, user_name(self._path), copies[line])
                    copies[line] += 1
                if entry.moment.tzinfo:
                    entries.append(entry)
        return entries


def _selected(entries: list[Entry], since: datetime | None, after_id: str | None) -> list[Entry]:
    """If no entry has `after_id`, it has been pruned, and all that are left came after it."""
    now, ids = datetime.now(UTC), [entry.id for entry in entries]
    passed = set(ids[: ids.index(after_id) + 1]) if after_id in ids else set()
    oldest = max(since, now - KEPT_FOR) if since else now - KEPT_FOR
    return [entry for entry in _added_since(entries, oldest, now) if entry.id not in passed]


def _added_since(entries: list[Entry], oldest: datetime, now: datetime) -> list[Entry]:
    """The first entry since `oldest` and all after it, whatever their times: the clock may have been set back."""
    kept, oldest = [], oldest.replace(microsecond=0)  # Entries are timed to the second.
    for place, entry in enumerate(entries):
        if entry.moment > now:  # Its date, or today's, is wrong. So it says nothing about the age of later entries.
            kept.append(entry)
        elif entry.moment >= oldest:
            return kept + entries[place:]
    return kept


def _trusted_time(entries: list[Entry], now: datetime) -> datetime:
    """The earliest of the last few days of use. A clock that is ahead for a day or two therefore erases nothing."""
    latest_by_day = {now.date(): now}
    for entry in reversed(entries):
        if len(latest_by_day) == _DAYS_TO_TRUST_CLOCK:
            break
        latest_by_day.setdefault(entry.moment.date(), entry.moment)
    return min(latest_by_day.values())
