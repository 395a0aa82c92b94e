"""The installer's parts, on a small folder. `scenario_package.py` installs the real one."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.waiting import PATIENCE_S
from typeguard_daemon.desktop.windows import autostart, files, security
from typeguard_daemon.desktop.windows.installer import __main__ as installer
from typeguard_daemon.desktop.windows.installer import folders, programs, registration
from typeguard_daemon.desktop.windows.win32 import registry_value, winreg

SHELL = Path(os.environ["COMSPEC"])


def release(folder, *names):
    """Each file holds its release's name. The program runs until its input ends."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(folder.name)
    (folder / "program.exe").write_bytes(SHELL.read_bytes() + folder.name.encode())
    return folder


def contents(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}


def run(program):
    running = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    running.stdout.read(1)
    return running


def test_a_running_program_outlives_an_upgrade_and_is_alone_in_being_ended_by_the_removal(tmp_path):
    app = tmp_path / "TypeGuard" / "app"
    folders.put(release(tmp_path / "first", "kept", "dropped/file"), app)
    with run(app / "program.exe") as installed, run(tmp_path / "first" / "program.exe") as other:
        folders.put(release(tmp_path / "second", "kept", "added/file"), app)
        assert contents(app) == contents(tmp_path / "second")
        assert ((app / "kept").read_text(), installed.poll()) == ("second", None)
        programs.end_all_under(app.parent)
        assert (installed.wait(PATIENCE_S), other.poll()) == (1, None)
        other.kill()
    folders.discard(app)
    assert not app.parent.exists()


def test_a_copy_that_fails_leaves_the_installed_version_whole(tmp_path, monkeypatch):
    app = tmp_path / "TypeGuard" / "app"
    folders.put(release(tmp_path / "first", "kept"), app)
    second, before = release(tmp_path / "second", "kept", "added"), contents(app.parent)

    def fill_disk(source, copy):
        copy.write_text("half")
        raise OSError("The disk is full")

    monkeypatch.setattr(shutil, "copyfile", fill_disk)
    with pytest.raises(OSError, match="full"):
        folders.put(second, app)
    assert (contents(app.parent), (app / "kept").read_text()) == (before, "first")


def test_the_new_version_number_shows_only_when_every_other_file_is_in_place(tmp_path, monkeypatch):
    placed = []
    monkeypatch.setattr(files, "replace", lambda _, path: placed.append(path.name))
    folders.put(release(tmp_path / "first", "daemon-2.dist-info/METADATA", "weights/keys"), tmp_path / "home" / "app")
    assert placed == ["program.exe", "keys", "METADATA"]


def test_registering_twice_is_undone_by_unregistering_once_and_users_add_no_items_of_their_own(user, tmp_path):
    def seen():
        path = registry_value(winreg.HKEY_LOCAL_MACHINE, registration.ENVIRONMENT, "Path")
        name = registry_value(winreg.HKEY_LOCAL_MACHINE, registration.LISTING, "DisplayName")
        return path, name, registration.menu_entry().exists(), autostart.manager().status()["installed"]

    before = seen()
    try:
        for _ in range(2):
            registration.register(tmp_path)
        assert seen() == (f"{before[0]};{tmp_path / 'bin'}", "TypeGuard", True, True)
        autostart.manager().install()
        assert not user.installed_items()
    finally:
        registration.unregister(tmp_path)
    assert seen() == before


def test_an_ordinary_user_is_told_to_elevate(monkeypatch):
    monkeypatch.setattr(security, "is_admin", lambda: False)
    with pytest.raises(SystemExit, match="elevated terminal"):
        installer.main("install")
