"""`typeguard events`, as a collector runs it, with no daemon."""

import json
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.commands import json_lines, refusal
from tests.waiting import wait_until
from typeguard_daemon.cli.durations import past_moment
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service.protocol import State
from typeguard_daemon.storage import audit
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.audit_entry import Entry
from typeguard_daemon.storage.event_codes import Code

PAGE = (Path(__file__).parents[2] / "docs/events.md").read_text(encoding="utf-8")


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setenv("TYPEGUARD_HOME", str(tmp_path))
    return AuditLog(tmp_path / "events.jsonl")


def add(log, *causes, hours_ago=0):
    time = (datetime.now(UTC) - timedelta(hours=hours_ago)).isoformat(timespec="seconds")
    for cause in causes:
        log.add(Entry.now(Code.LOCK_TYPIST, str(cause), time=time))


def causes(*options):
    (entries,) = json_lines("events", *options)
    return [entry["cause"] for entry in entries]


def test_every_code_and_field_is_documented_with_its_severity():
    documented = dict(re.findall(r"^\| `([a-z_.]+)` \| (info|low|medium|high) \|", PAGE, re.MULTILINE))
    assert documented == {code: code.severity for code in Code}
    assert [name for name in Entry.__dataclass_fields__ if f"`{name}`" not in PAGE] == []
    assert set(State) <= set(Code)


def test_since_takes_a_time_in_any_zone_or_a_duration(log):
    add(log, "old", hours_ago=3)
    add(log, "new", hours_ago=1)
    assert causes("--since", "2h") == causes("--since", log.read()[1]["time"]) == ["new"]
    assert past_moment("2027-01-31T09:30+02:00") == past_moment("2027-01-31 07:30:00Z")
    assert past_moment("today").date() == past_moment("0.001s").astimezone().date()
    for text in ("", "31/01/2027", "1700000000", "soon"):
        with pytest.raises(TypeGuardError, match="not a time"):
            past_moment(text)


def test_a_cursor_file_gives_each_event_once_and_no_other_file_is_written_over(log, tmp_path):
    cursor = ("--cursor-file", tmp_path / "cursor")
    add(log, 1, 2)
    assert (causes(*cursor), causes(*cursor)) == (["1", "2"], [])
    add(log, 3)
    assert causes(*cursor) == ["3"]
    assert "does not hold an event's id" in refusal("events", "--cursor-file", tmp_path / "events.jsonl")
    assert len(log.read()) == 3


def test_following_loses_and_repeats_nothing_when_the_log_is_pruned_or_the_follower_restarts(
    log, tmp_path, monkeypatch
):
    monkeypatch.setattr(audit, "MAX_BYTES", 8000)
    cursor, heard = tmp_path / "cursor", []
    command = [sys.executable, "-m", "typeguard_daemon", "events", "--follow", "--json", "--cursor-file", cursor]
    for _ in range(2):
        with subprocess.Popen(command, stdout=subprocess.PIPE) as follower:
            try:
                for _ in range(3):
                    add(log, *range(len(heard), len(heard) + 8))
                    heard.extend(json.loads(follower.stdout.readline()) for _ in range(8))
                wait_until(lambda: cursor.exists() and cursor.read_text().strip() == heard[-1]["id"])
            finally:
                follower.terminate()
    assert [entry["cause"] for entry in heard] == [*map(str, range(48))]
    assert len(log.read()) < 48 == len({entry["id"] for entry in heard})


def test_a_log_of_the_first_release_keeps_its_fields_and_gains_codes_and_lasting_ids(log, tmp_path):
    written = [
        ("lock", "The typist's keys did not match the owner's (locked with i3lock)", "lock.typist"),
        ("lock", "Someone asked to pause for 60 minutes (locked with i3lock)", "lock.request"),
        ("lock", "The camera is not connected (locked with i3lock)", "lock.fault"),
        ("answer", "me", "answer.me"),
        ("answer", "someone-else", "answer.someone_else"),
        ("answer", "pause-hour", "answer.pause"),
        ("stop", "TypeGuard was stopped with no proof", "stop.no_proof"),
        *((event, "", None) for event in ("unlock", "would_lock", "check", "check_passed", "allowed", "refused")),
        *((event, "", None) for event in ("offline", "warning", "start", "policy", "profile", "camera", *State)),
        ("paused", "", None),
    ]
    shared = {"time": datetime.now(UTC).isoformat(timespec="seconds"), "channel": None, "threshold": 10.0, "model": "m"}
    old = [shared | {"event": event, "cause": cause} for event, cause, _ in written]
    (tmp_path / "events.jsonl").write_text("".join(f"{json.dumps(entry)}\n" for entry in old))
    (entries,) = json_lines("events")
    assert [{name: entry[name] for name in old[0]} for entry in entries] == old
    assert [entry["code"] for entry in entries[:7]] == [code for _, _, code in written[:7]]
    assert len({entry["id"] for entry in entries}) == len(old)
    log.prune()
    assert log.read() == entries
