"""The `typeguard` command, through the real pipe, hooks and Credential Manager."""

import json
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from win32ctypes.pywin32 import pywintypes, win32cred

from tests.commands import json_lines
from tests.waiting import PATIENCE_S, wait_until
from tests.windows import hardware, stand_ins
from typeguard_daemon.channels.keys.recording import read_keys
from typeguard_daemon.desktop.windows import autostart, process
from typeguard_daemon.desktop.windows.win32 import registry_value, winreg
from typeguard_daemon.service.client import Client
from typeguard_daemon.service.protocol import NotRunning
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.paths import Paths

RECORDINGS = Path(os.environ["TEST_RECORDINGS"])


@pytest.fixture
def paths(tmp_path, monkeypatch):
    monkeypatch.setenv("TYPEGUARD_HOME", str(tmp_path / "a home"))
    return Paths.find()


def ask(request):
    with Client() as client:
        return client.ask(request)


def status_when(condition):
    seen = {}

    def arrived():
        with suppress(NotRunning):
            seen.update(ask("status"))
            return condition(seen)

    try:
        wait_until(arrived)
    except AssertionError:
        pytest.fail(json.dumps(seen))
    return seen


def stored_keys():
    with suppress(pywintypes.error):  # How it says that there are none.
        return {found["TargetName"] for found in win32cred.CredEnumerate("typeguard/*")}
    return set()


def test_the_demo_locks_only_the_stranger():
    (report,) = json_lines("demo")
    assert report["owner_locks"] == 0 < report["stranger_locked_s"]


def test_the_owners_keys_do_not_lock_a_strangers_do_and_purging_erases_the_key(paths):
    def locks():
        return [event for event in AuditLog(paths.events).read() if event["event"] == "lock"]

    before = stored_keys()
    assert json_lines("enroll", "--from", RECORDINGS / "enrolment.keys.csv")[0]["channels"] == ["keys"]
    assert len(stored_keys() - before) == 1
    daemon = subprocess.Popen(process.module_command("tests.windows.launch", "run"))
    follow = process.module_command("typeguard_daemon", "events", "--follow", "--json")
    collector = subprocess.Popen(follow, stdout=subprocess.PIPE)
    try:
        # A busy machine is slow to start the hooks, and no channel counts as live just after such a stall.
        status_when(lambda status: (status["state"], status["live_channels"]) == ("protecting", ["keys"]))
        hardware.type_keys(read_keys(RECORDINGS / "owner.keys.csv")[:40])
        assert (ask("status")["state"], locks()) == ("protecting", [])

        hardware.type_keys(read_keys(RECORDINGS / "stranger.keys.csv"), until=locks)
        assert wait_until(locks)[0]["channel"] == "keys"
        assert status_when(lambda status: status["state"] == "locked")["confirmed_locker"] == "windows"
        stand_ins.announce(stand_ins.UNLOCK)
        assert status_when(lambda status: status["state"] == "protecting")["offer"]["kind"] == "typist"

        AuditLog(paths.events).prune()  # It replaces the file, which a collector that held it open would prevent.
        collected = (json.loads(line) for line in collector.stdout)
        assert next(event for event in collected if event["event"] == "lock")["id"] == locks()[0]["id"]
        (report,) = json_lines("report")
        assert report["keys"] > 40 and report["locks"] == 1
    finally:
        for program in (daemon, collector):
            program.kill()
            program.wait()
    json_lines("service", "uninstall", "--purge")
    assert (paths.profile.exists(), stored_keys()) == (False, before)


def test_the_login_item_starts_the_daemon_and_brings_it_back_after_a_crash_and_a_restart(paths):
    manager = autostart.manager()
    manager.install()
    at_login = registry_value(winreg.HKEY_CURRENT_USER, autostart.RUN, "TypeGuard daemon")
    supervisor = subprocess.Popen(at_login, env={k: v for k, v in os.environ.items() if k != "TYPEGUARD_HOME"})
    try:
        first = status_when(lambda status: True)["pid"]
        assert manager.status()["active"]
        os.kill(first, signal.SIGTERM)
        second = status_when(lambda status: status["pid"] != first)["pid"]
        manager.start()
        status_when(lambda status: status["pid"] != second)
        assert json_lines("stop") == [{"running": False}]
        assert supervisor.wait(PATIENCE_S) == 0
        assert not manager.status()["active"]
    finally:
        manager.uninstall()
        supervisor.kill()
