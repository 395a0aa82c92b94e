from datetime import UTC, datetime, timedelta

from typeguard_daemon.storage import audit
from typeguard_daemon.storage.audit import AuditLog, Entry


def test_events_expire_after_30_days(tmp_path):
    log = AuditLog(tmp_path / "events")
    for days in (31, 29):
        log.add(Entry("lock", f"{days} days", time=(datetime.now(UTC) - timedelta(days=days)).isoformat()))
    log.prune()
    assert [entry["cause"] for entry in log.read()] == ["29 days"]
    assert "31 days" not in (tmp_path / "events").read_text()


def test_the_log_stays_bounded_and_keeps_the_newest(tmp_path, monkeypatch):
    monkeypatch.setattr(audit, "MAX_BYTES", 5000)
    log = AuditLog(tmp_path / "events")
    for number in range(300):
        log.add(Entry("lock", str(number)))
        assert (tmp_path / "events").stat().st_size <= 5000
    assert log.read()[-1]["cause"] == "299"


def test_a_line_cut_short_costs_no_other(tmp_path):
    log = AuditLog(tmp_path / "events")
    (tmp_path / "events").write_bytes(b'[1]\n\xff\n{"time": "20')
    log.add(Entry("lock", "kept"))
    assert [entry["cause"] for entry in log.read()] == ["kept"]
