"""What the package puts on a system, and how TypeGuard uses it. tests/vm installs the real package."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests import needs
from tests.desktop_session import bare_desktop  # noqa: F401
from typeguard_build.deb import place_system_files
from typeguard_daemon.desktop import installation
from typeguard_daemon.desktop.linux import permissions
from typeguard_daemon.desktop.linux.autostart import Systemd
from typeguard_daemon.desktop.linux.keys import open_listener
from typeguard_daemon.errors import TypeGuardError


@pytest.fixture
def desktop(bare_desktop, monkeypatch):  # noqa: F811
    bare_desktop.env |= {"XDG_SESSION_TYPE": "wayland"}
    bare_desktop.script("systemctl", "")
    bare_desktop.enter(monkeypatch)
    monkeypatch.delenv("TYPEGUARD_HOME")
    return bare_desktop


def run_from_the_package(monkeypatch):
    monkeypatch.setattr(sys, "executable", str(installation.PACKAGE / "bin" / "python3"))


def test_systemd_accepts_the_packages_unit(tmp_path):
    place_system_files(tmp_path)
    unit = tmp_path / "usr/lib/systemd/user/typeguard.service"
    assert "ExecStart=/usr/bin/typeguard run" in unit.read_text()
    unit.write_text(unit.read_text().replace("=/usr/bin/", f"={tmp_path}/usr/bin/"))
    verify = [needs.program("systemd-analyze"), "verify", "--man=no", unit]
    assert unit.name not in subprocess.run(verify, check=True, capture_output=True, text=True).stderr


def test_installing_from_the_package_replaces_an_earlier_installations_files(desktop, monkeypatch):
    Systemd().install()
    run_from_the_package(monkeypatch)
    Systemd().install()
    assert [path.readlink() for path in Path.home().rglob("*.service")] == [Systemd().path]
    assert Systemd().path == Path("/usr/lib/systemd/user/typeguard.service")
    entries = list(Path.home().rglob("*.desktop"))
    assert {entry.parent.name for entry in entries} == {"autostart"}
    assert all(f"TryExec={sys.executable}\n" in entry.read_text() for entry in entries)


def test_the_package_shares_the_keyboard_by_its_own_command_and_with_no_restart(desktop, monkeypatch):
    run_from_the_package(monkeypatch)
    monkeypatch.setattr(permissions, "_RULE", desktop.folder / "rule")
    with pytest.raises(TypeGuardError, match="evdev true` and `sudo typeguard-keyboard allow`"):
        open_listener(print, evdev=False)
    desktop.script("pkexec", f'echo "$@" >> "{desktop.folder}/rule"')
    assert [permissions.key_access().grant() for _ in range(2)] == [False, False]
    assert (desktop.folder / "rule").read_text() == "/usr/sbin/typeguard-keyboard allow\n"
