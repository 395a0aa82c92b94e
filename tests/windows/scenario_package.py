"""The unpacked zip, as an admin deploys it, in a Wine of its own. Each test builds on the one before it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.waiting import PATIENCE_S
from tests.windows.scenario_product import RECORDINGS, status_when
from typeguard_daemon.desktop.windows import autostart
from typeguard_daemon.desktop.windows.installer import registration
from typeguard_daemon.desktop.windows.installer.__main__ import APP, HOME
from typeguard_daemon.desktop.windows.win32 import registry_value, winreg

PACKAGE = Path(os.environ["TEST_PACKAGE"])
MAX_PATH = 260


def output_of(command):
    """A Python of the user's own must not get in the way."""
    env = os.environ | {"PYTHONHOME": r"C:\another Python", "PYTHONPATH": r"C:\another Python"}
    done = subprocess.run(
        command, env=env, stdin=subprocess.PIPE, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def script(name):
    return output_of(f'cmd /c ""{PACKAGE / name}""')


def typeguard(*arguments):
    return json.loads(output_of([APP / "bin" / "typeguard.exe", *arguments, "--json"]))


def machine_value(key, name):
    return registry_value(winreg.HKEY_LOCAL_MACHINE, key, name)


@pytest.fixture(scope="module")
def supervisor():
    return subprocess.Popen(machine_value(autostart.RUN, "TypeGuard daemon"))


def test_it_installs_and_its_command_works():
    (PACKAGE / "policy.toml").write_text('sensitivity = "strict"\n')
    script("install.cmd")
    assert (HOME / "policy.toml").read_text() == 'sensitivity = "strict"\n'
    assert machine_value(registration.ENVIRONMENT, "Path").endswith(rf";{APP}\bin")
    assert "tray".encode("utf-16-le") in registration.menu_entry().read_bytes()
    assert max(len(str(path)) for path in APP.rglob("*")) < MAX_PATH

    assert typeguard("demo")["stranger_locked_s"] > 0
    assert typeguard("enroll", "--from", RECORDINGS / "enrolment.keys.csv")["channels"] == ["keys"]


def test_a_running_daemon_restarts_by_itself_into_an_upgrade(supervisor):
    first = status_when(lambda status: status["live_channels"] == ["keys"])["pid"]
    version = machine_value(registration.LISTING, "DisplayVersion") + ".1"
    (metadata,) = PACKAGE.glob("app/Lib/site-packages/typeguard_daemon-*/METADATA")
    metadata.write_text(f"Name: typeguard-daemon\nVersion: {version}\n")
    metadata.parent.rename(metadata.parent.with_name(f"typeguard_daemon-{version}.dist-info"))
    with (PACKAGE / "app" / "pythonw.exe").open("ab") as program:  # So that a file which is in use must be replaced.
        program.write(b"new")
    script("install.cmd")
    assert machine_value(registration.LISTING, "DisplayVersion") == version
    status_when(lambda status: status["pid"] != first and status["live_channels"] == ["keys"])
    events = typeguard("events")
    assert [event["code"] for event in events if event["event"] == "stop"][-1] == "stop.restart"
    assert f"TypeGuard {version} started" in [event["cause"] for event in events]


def test_uninstalling_ends_the_daemon_and_leaves_only_the_policy(supervisor):
    # Installed apps runs the installed Python, whose own files can go only at the next boot.
    output_of(machine_value(registration.LISTING, "QuietUninstallString"))
    assert (supervisor.wait(PATIENCE_S), APP.exists()) == (1, False)
    script("uninstall.cmd")
    assert [path.name for path in HOME.iterdir()] == ["policy.toml"]
    assert "TypeGuard" not in machine_value(registration.ENVIRONMENT, "Path")
    assert not (machine_value(autostart.RUN, "TypeGuard daemon") or registration.menu_entry().exists())
