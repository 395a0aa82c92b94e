import json
from datetime import UTC, datetime, timedelta

import pytest

from typeguard_daemon.storage import audit, audit_entry
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.audit_entry import Entry
from typeguard_daemon.storage.event_codes import Code


def log_of(tmp_path, *days_ago):
    log = AuditLog(tmp_path / "events")
    for days in days_ago:
        log.add(Entry.now(Code.LOCK_TYPIST, str(days), time=(datetime.now(UTC) - timedelta(days=days)).isoformat()))
    return log


def days_in(entries):
    return [int(entry["cause"]) for entry in entries]


def on_disk(tmp_path):
    return days_in(map(json.loads, (tmp_path / "events").read_text().splitlines()))


def test_events_expire_after_30_days_and_are_erased_two_days_of_use_later(tmp_path):
    log = log_of(tmp_path, 33, 31, 29, 2, 1, 0)
    log.prune()
    assert (days_in(log.read()), on_disk(tmp_path)) == ([29, 2, 1, 0], [31, 29, 2, 1, 0])


@pytest.mark.parametrize("days_ahead", [3, 40, 4000, -3, -40, -20000])
def test_starts_with_a_wrong_clock_lose_and_hide_nothing(tmp_path, monkeypatch, days_ahead):
    class Wrong(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=days_ahead)

    log = log_of(tmp_path, 29, 10, 0)
    with monkeypatch.context() as patch:
        patch.setattr(audit, "datetime", Wrong)
        patch.setattr(audit_entry, "datetime", Wrong)
        for number in (100, 101):
            log.add(Entry.now(Code.START, str(number)))
            log.prune()
        if days_ahead < 0:
            assert days_in(log.read()) == [29, 10, 0, 100, 101]
    log.prune()
    assert days_in(log.read()) == [29, 10, 0, 100, 101]


def test_an_entry_from_the_future_keeps_no_other_from_expiring(tmp_path):
    log_of(tmp_path, -4000, 50, 2, 1, 0).prune()
    assert on_disk(tmp_path) == [-4000, 2, 1, 0]


def test_the_log_stays_bounded_and_keeps_the_newest(tmp_path, monkeypatch):
    monkeypatch.setattr(audit, "MAX_BYTES", 5000)
    log = AuditLog(tmp_path / "events")
    for number in range(300):
        log.add(Entry.now(Code.LOCK_TYPIST, str(number)))
        assert (tmp_path / "events").stat().st_size <= 5000
    assert log.read()[-1]["cause"] == "299"


def test_a_line_cut_short_costs_no_other(tmp_path):
    log = AuditLog(tmp_path / "events")
    (tmp_path / "events").write_bytes(b'[1]\n\xff\n{"time": "20')
    log.add(Entry.now(Code.LOCK_TYPIST, "kept"))
    assert [entry["cause"] for entry in log.read()] == ["kept"]
