"""The Debian package is upgraded or removed under an armed daemon. tests/vm does the same with the real package."""

import sys
from pathlib import Path

import pytest

from tests.service.rig import strangers_keys
from typeguard_daemon.desktop import installation
from typeguard_daemon.desktop.linux import watchdog
from typeguard_daemon.runtime.lifecycle import RESTART_ME, UPGRADE_CHECK_EVERY_S


@pytest.fixture
def stamp(rig, monkeypatch):
    monkeypatch.setattr(installation, "PACKAGE", Path(sys.executable).parent)
    monkeypatch.setattr(installation, "STAMP", rig.desktop.folder / "installed")
    monkeypatch.setattr(watchdog, "supervised", lambda: True)
    installation.STAMP.write_text("first")
    rig.enrol("keys").start().skip(120)
    return installation.STAMP


def asks_to_end(rig):
    rig.skip(UPGRADE_CHECK_EVERY_S + 1)
    rig._runner.run(rig.parts.lifecycle._tick())
    return rig.parts.lifecycle._ending.is_set()


def end(rig):
    """The exit code, and the log's stops and locks up to the start of the next daemon."""
    code = rig._runner.run(rig.parts.lifecycle._end())
    events = rig.start().ask("events")["events"]
    return code, [event["code"] for event in events if event["event"] in {"stop", "lock"}]


def test_a_package_of_the_same_version_restarts_the_daemon_with_no_lock(rig, stamp):
    assert not asks_to_end(rig)
    stamp.write_text("second")
    assert asks_to_end(rig)
    assert end(rig) == (RESTART_ME, ["stop.restart"])
    assert not asks_to_end(rig)


def test_an_upgrade_waits_for_the_owners_answer(rig, stamp):
    rig.type(strangers_keys())
    rig.unlock()
    stamp.write_text("second")
    assert not asks_to_end(rig)
    rig.ask("answer", choice="me")
    assert asks_to_end(rig)


def test_an_upgrade_waits_for_an_enrolment(rig, stamp):
    rig.prove()
    rig.ask("enrol.start")
    stamp.write_text("second")
    assert not asks_to_end(rig)


def test_removal_ends_the_daemon_for_good_with_no_lock(rig, stamp):
    assert not asks_to_end(rig)
    stamp.unlink()
    assert end(rig) == (0, ["stop.approved"])


def test_a_users_own_installation_is_never_taken_for_removed(monkeypatch, tmp_path):
    monkeypatch.setattr(installation, "STAMP", tmp_path / "installed")
    assert not installation.Installation().removed()
