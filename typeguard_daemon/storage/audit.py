"""The audit log: what happened and why, for 30 days. Its fields have no room for anything typed."""

import json
import os
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from typeguard_daemon.storage.files import make_private_folder, write_atomically

KEPT_FOR = timedelta(days=30)
MAX_BYTES = 2**20
_MAX_CAUSE = 300


@dataclass(frozen=True)
class Entry:
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"), kw_only=True)
    event: str
    cause: str
    channel: str | None = None
    threshold: float | None = None
    model: str | None = None


class AuditLog:
    def __init__(self, path: Path) -> None:
        self._path = path

    def add(self, entry: Entry) -> None:
        make_private_folder(self._path.parent)
        line = json.dumps(asdict(entry) | {"cause": entry.cause[:_MAX_CAUSE]})
        with os.fdopen(os.open(self._path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "rb+") as file:
            end = file.seek(0, os.SEEK_END)
            cut_short = end and os.pread(file.fileno(), 1, end - 1) != b"\n"
            file.write(b"\n" * cut_short + line.encode() + b"\n")
        if self._path.stat().st_size > MAX_BYTES:
            self.prune()

    def read(self) -> list[dict[str, Any]]:
        """Unexpired entries, oldest first. A line cut short by a crash is skipped."""
        oldest = datetime.now(UTC) - KEPT_FOR
        entries = []
        for line in self._path.read_bytes().splitlines() if self._path.exists() else []:
            try:
                entry = json.loads(line)
                if datetime.fromisoformat(entry["time"]) > oldest:
                    entries.append(asdict(Entry(**entry)))
            except (ValueError, KeyError, TypeError):
                continue
        return entries

    def prune(self) -> None:
        if not self._path.exists():
            return
        content = "".join(f"{json.dumps(entry)}\n" for entry in self.read()).encode()
        if len(content) > MAX_BYTES:
            content = content[-MAX_BYTES // 2 :].partition(b"\n")[2]
        write_atomically(self._path, content)
