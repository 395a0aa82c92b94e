"""One user's report, and merging the saved reports of many. A report holds totals only, and nothing of any one day."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from annotated_types import MinLen
from pydantic import TypeAdapter, ValidationError

from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.counts import Count, Counts
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.identity import host_name, user_name
from typeguard_daemon.usage.file import UsageFile

MAX_BYTES = 16 * 2**20
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")  # Files that were joined keep their byte order marks.


@dataclass(kw_only=True)
class Report(Counts):
    would_lock: Annotated[dict[Sensitivity, Count], MinLen(len(Sensitivity))]
    format: Literal[1]
    id: str | None
    host: str
    user: str | None
    first_day: date | None
    last_day: date | None

    def overlaps(self, other: Report) -> bool:
        if not (self.first_day and self.last_day and other.first_day and other.last_day):
            return self == other
        return self.first_day <= other.last_day and other.first_day <= self.last_day


@dataclass(frozen=True)
class Merged:
    people: dict[tuple[str | None, str], Counts]
    """By user and host."""
    repeats: int
    """Reports that were left out, because a fuller one covers some of the same use."""


_REPORT = TypeAdapter(Report)


def own_report(usage: Path, first_day: date = date.min) -> Report:
    stored = UsageFile.read(usage)
    days = {day: counts for day, counts in stored.days.items() if day >= first_day}
    return Report(
        **vars(Counts.total(days.values())),
        format=1,
        id=stored.id if days else None,
        host=host_name(),
        user=user_name(usage),
        first_day=min(days, default=None),
        last_day=max(days, default=None),
    )


def as_fields(report: Report) -> dict[str, Any]:
    return dict(_REPORT.dump_python(report, mode="json"))


def merge(reports: Sequence[Report]) -> Merged:
    by_id: defaultdict[object, list[Report]] = defaultdict(list)
    for report in sorted(reports, key=lambda report: (report.hours, report.keys, report.locks), reverse=True):
        if not any(map(report.overlaps, kept := by_id[report.id or (report.user, report.host)])):
            kept.append(report)
    by_person: defaultdict[tuple[str | None, str], list[Report]] = defaultdict(list)
    for kept in by_id.values():
        by_person[kept[0].user, kept[0].host] += kept
    people = {person: Counts.total(own) for person, own in by_person.items()}
    return Merged(people, len(reports) - sum(map(len, by_id.values())))


def read_reports(paths: Iterable[Path]) -> list[Report]:
    """A folder stands for the .json files in it, at any depth."""
    reports: list[Report] = []
    for path in paths:
        files = sorted(filter(_is_json_file, path.rglob("*"))) if path.is_dir() else [path]
        if not files:
            raise _refusal(path, "holds no .json file")
        for file in files:
            reports += _reports_in(file)
    return reports


def _is_json_file(path: Path) -> bool:
    """macOS puts a hidden twin beside each file that it copies to a share."""
    return path.suffix.lower() == ".json" and not path.name.startswith("._") and path.is_file()


def _reports_in(file: Path) -> list[Report]:
    with file.open("rb") as opened:
        content = opened.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise _refusal(file, f"is larger than {MAX_BYTES // 2**20} MiB")
    try:
        values = list(_values(content.decode(json.detect_encoding(content))))  # PowerShell's `>` writes UTF-16.
    except UnicodeDecodeError as error:
        raise _refusal(file, "is not UTF-8 or UTF-16 text") from error
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise _refusal(file, f"is not valid JSON{place}") from error
    if not values:
        raise _refusal(file, "is empty")
    return [_report_of(value, file) for value in values]


def _values(text: str) -> Iterator[Any]:
    """A file may hold several, one after another or in an array."""
    decoder, end = json.JSONDecoder(), 0
    while start := _NEXT_VALUE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield from value if isinstance(value, list) else [value]


def _report_of(value: Any, file: Path) -> Report:
    if isinstance(value, dict) and "people" in value:
        raise _refusal(file, "is a merged report, which cannot be merged again")
    if not isinstance(value, dict) or "would_lock" not in value:
        raise _refusal(file, "holds something other than a report")
    if missing := [name for name in vars(Counts()) if name not in value]:
        raise _refusal(file, f"has no `{missing[0]}`")
    try:
        return _REPORT.validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        raise _refusal(file, f"has no valid `{first['loc'][0]}` ({first['msg']})") from error


def _refusal(path: Path, fault: str) -> TypeGuardError:
    remedy = "Save that user's `typeguard report --json` again, or leave the file out"
    return TypeGuardError(f"{str(path)!r} {fault}", remedy, code="bad_report")
