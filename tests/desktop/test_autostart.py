import configparser
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest

from tests import needs
from typeguard_daemon.desktop.linux.autostart import Systemd
from typeguard_daemon.desktop.linux.sandbox import SANDBOX_VARIABLE
from typeguard_daemon.desktop.macos import bundle, watchdog
from typeguard_daemon.desktop.macos.autostart import Launchd
from typeguard_daemon.desktop.values import WATCHDOG_S
from typeguard_packaging import TEMPLATES


@pytest.fixture
def desktop(bare_desktop, monkeypatch):
    """With a Python and a home whose paths would break careless quoting, and service managers that only listen."""
    python = bare_desktop.script("my 100% $python", 'printf "%s\\n" "$TYPEGUARD_HOME" "$@"')
    for program in ("systemctl", "launchctl"):
        bare_desktop.script(program, f'echo "$*" >> "{bare_desktop.folder}/calls"; [ $1 != print -a $1 != --global ]')
    bare_desktop.enter(monkeypatch)
    monkeypatch.setattr(sys, "executable", str(python))
    return bare_desktop


def test_systemd_accepts_the_unit_and_the_desktop_starts_its_entries(desktop):
    manager = Systemd()
    manager.install()
    verified = desktop.run(needs.program("systemd-analyze"), "verify", "--user", "--man=no", manager.path)
    assert manager.path.name not in verified.stdout + verified.stderr
    entries = sorted(Path.home().rglob("*.desktop"))
    assert desktop.run(needs.program("desktop-file-validate"), TEMPLATES / "typeguard.desktop", *entries).stdout == ""
    started = desktop.run(needs.program("gio"), "launch", entries[0]).stdout.splitlines()
    assert started == [str(desktop.home), "-P", "-m", "typeguard_daemon", "service", "start"]


def test_the_unit_agrees_with_the_daemon():
    unit = configparser.ConfigParser()
    unit.read(TEMPLATES / "typeguard.service")
    assert unit["Service"].getint("WatchdogSec") == WATCHDOG_S
    assert unit["Service"]["Environment"] == f"{SANDBOX_VARIABLE}=1"


def test_the_unit_for_every_user_skips_the_login_screen_and_a_users_own_always_starts(desktop):
    Systemd().install()
    assert "\nConditionUser=!@system\n" in (TEMPLATES / "typeguard.service").read_text()
    assert "Condition" not in Systemd().path.read_text()


@pytest.mark.parametrize("has_compiler", [True, False])
def test_the_launchd_agent_runs_the_bundle(desktop, has_compiler):
    needs.program("cc")
    desktop.script("xcode-select", f"exit {int(not has_compiler)}")
    manager = Launchd()
    manager.install()
    agent = plistlib.loads(manager.path.read_bytes())
    assert Path(agent["ProgramArguments"][0]).read_bytes().startswith(b"#!") is not has_compiler
    assert watchdog.ALARM_VARIABLE in agent["EnvironmentVariables"]
    assert desktop.run(*agent["ProgramArguments"]).stdout.splitlines()[::4] == [str(desktop.home), "run"]
    assert desktop.run(agent["ProgramArguments"][0]).stdout.splitlines()[-1] == "tray"
    assert plistlib.loads((bundle.bundle_path() / "Contents/Info.plist").read_bytes())["NSCameraUsageDescription"]


def test_the_bundles_launcher_passes_on_a_stop_and_the_exit_code(desktop):
    needs.program("cc")
    desktop.script("xcode-select", "")
    desktop.script(Path(sys.executable).name, "trap 'exit 5' TERM; echo; while :; do sleep 0.05; done")
    Launchd().install()
    launcher = desktop.spawn(bundle.bundle_path() / "Contents/MacOS/typeguard", stdout=subprocess.PIPE)
    launcher.stdout.readline()
    launcher.terminate()
    assert launcher.wait() == 5


def test_systemd_is_told_of_a_rewritten_unit(desktop):
    Systemd().install()
    assert "--user daemon-reload" in (desktop.folder / "calls").read_text()


@pytest.mark.parametrize(("manager", "started_by"), [(Systemd, "--user restart"), (Launchd, "bootstrap")])
def test_the_service_manager_is_asked_to_start_it(desktop, manager, started_by):
    manager().install()
    manager().start()
    assert started_by in (desktop.folder / "calls").read_text()
