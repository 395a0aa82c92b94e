"""The unpacked zip, as an admin deploys it, in a Wine of its own."""

import json
import os
import subprocess
from pathlib import Path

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


def test_it_installs_protects_upgrades_under_the_daemon_and_uninstalls():
    path_before = machine_value(registration.ENVIRONMENT, "Path")
    (PACKAGE / "policy.toml").write_text('sensitivity = "strict"\n')
    script("install.cmd")
    assert (HOME / "policy.toml").read_text() == 'sensitivity = "strict"\n'
    assert machine_value(registration.ENVIRONMENT, "Path").endswith(rf";{APP}\bin")
    assert "tray".encode("utf-16-le") in registration.menu_entry().read_bytes()
    assert max(len(str(path)) for path in APP.rglob("*")) < MAX_PATH

    assert typeguard("demo")["stranger_locked_s"] > 0
    assert typeguard("enroll", "--from", RECORDINGS / "enrolment.keys.csv")["channels"] == ["keys"]
    supervisor = subprocess.Popen(machine_value(autostart.RUN, "TypeGuard daemon"))
    first = status_when(lambda status: status["live_channels"] == ["keys"])["pid"]

    (metadata,) = PACKAGE.glob("app/Lib/site-packages/typeguard_daemon-*/METADATA")
    metadata.write_text("Name: typeguard-daemon\nVersion: 99\n")
    metadata.parent.rename(metadata.parent.with_name("typeguard_daemon-99.dist-info"))
    with (PACKAGE / "app" / "pythonw.exe").open("ab") as program:  # So that a file which is in use must be replaced.
        program.write(b"new")
    script("install.cmd")
    assert machine_value(registration.LISTING, "DisplayVersion") == "99"
    assert typeguard("status")["pid"] == first
    typeguard("service", "start")
    status_when(lambda status: status["pid"] != first and status["live_channels"] == ["keys"])
    logged = output_of([APP / "bin" / "typeguard.exe", "events"])
    assert "TypeGuard is restarting" in logged and "TypeGuard 99 started" in logged

    # Installed apps runs the installed Python, whose own files can go only at the next boot.
    output_of(machine_value(registration.LISTING, "QuietUninstallString"))
    assert (supervisor.wait(PATIENCE_S), APP.exists()) == (1, False)
    script("uninstall.cmd")
    assert [path.name for path in HOME.iterdir()] == ["policy.toml"]
    assert machine_value(registration.ENVIRONMENT, "Path") == path_before
    assert not (machine_value(autostart.RUN, "TypeGuard daemon") or registration.menu_entry().exists())
