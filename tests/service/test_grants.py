"""A permission to hear keys that reaches only a new process."""

import asyncio

import pytest

from tests.waiting import PATIENCE_S
from typeguard_daemon.desktop import keyboard
from typeguard_daemon.desktop.linux import watchdog
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.runtime.lifecycle import RESTART_ME
from typeguard_daemon.storage.audit import AuditLog


@pytest.fixture
def tick_with(rig, monkeypatch):
    """Runs a tick in which the listener is refused with a code, and tells whether the daemon then wants to end."""
    monkeypatch.setattr(watchdog, "supervised", lambda: True)
    monkeypatch.setattr(keyboard, "RETRY_S", 0)
    rig.enrol("keys").start()
    rig.keys_work = False

    def tick(code):
        def refuse(*_):
            raise TypeGuardError("No keys", "Allow them", code=code)

        rig.parts.sensors["keys"]._keyboard._open = refuse
        rig._runner.run(rig.parts.lifecycle._tick())
        return rig.parts.lifecycle._ending.is_set()

    return tick


def test_the_daemon_restarts_for_it_and_that_is_no_fault(rig, tick_with):
    assert [tick_with("keys_not_allowed"), tick_with("keys_need_restart")] == [False, True]
    assert rig._runner.run(asyncio.wait_for(rig.parts.lifecycle._end(), PATIENCE_S)) == RESTART_ME
    rig.keys_work = True
    rig.start()
    stops = [event["cause"] for event in AuditLog(rig.desktop.paths.events).read() if event["event"] == "stop"]
    assert (stops, rig.saver.calls) == (["TypeGuard is restarting"], 0)


def test_a_restart_that_did_not_help_is_not_repeated(tick_with):
    assert not tick_with("keys_need_restart")


def test_a_recording_is_not_cut_short_for_it(rig, tick_with):
    rig.prove()
    rig.ask("enrol.start")
    rig.parts.lifecycle._grants._enrolments.current.begin_take(prompted=True)
    assert not any(map(tick_with, ("keys_not_allowed", "keys_need_restart")))
