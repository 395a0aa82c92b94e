"""The daemon and the commands with a real keyring that is locked, replaced, or shared with another folder."""

import shutil
import socket
import struct
import threading

import keyring.backends.SecretService
import keyring.errors
import pytest
import secretstorage.util

from tests.desktop_session import wait_until
from tests.fixtures.stored import install_profile
from tests.service.rig import OWNER, enrolled, profile_with
from tests.service.test_commands import reply, typeguard  # noqa: F401
from tests.storage.test_profile_file import entries
from tests.typists import typing_keys
from typeguard_daemon.channels.keys.recording import write_keys
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile import vault
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.runtime import profile_holder as keeper
from typeguard_daemon.runtime.reporter import Reporter


def profile():
    return profile_with((enrolled("keys"),))


def names():
    return {entry.get_attributes()["username"] for entry in entries()}


def replace_keyring(desktop):
    desktop.stop_keyring()
    shutil.rmtree(desktop.folder / "user/.local/share/keyrings")
    desktop.start_keyring()
    assert not names()


def adopt(rig):
    staged, new = ProfileFile(rig.desktop.paths.staged_profile), profile()
    staged.save(new)
    rig.ask("profile.adopt", enrolment=new.enrolment)
    staged.erase()
    return new


@pytest.mark.parametrize("held", [True, False])
def test_a_profile_enrolled_after_the_keyring_was_replaced_opens(rig, held):
    rig.enrol("keys")
    if held:
        rig.start()
    replace_keyring(rig.desktop)
    if not held:
        assert "does not hold" in rig.start("impaired").status["reason"]
    rig.prove()
    assert adopt(rig).enrolment == rig.stored().enrolment
    assert len(names()) == 1


def test_enrolling_with_no_daemon_replaces_a_profile_whose_key_is_gone(rig, typeguard, tmp_path):  # noqa: F811
    replace_keyring(rig.enrol("keys").desktop)
    write_keys(tmp_path / "owner.keys.csv", typing_keys(OWNER, 1000))
    assert "does not hold" in typeguard("enroll", "--from", tmp_path / "owner.keys.csv", "--add")[2]
    reply(typeguard, "enroll", "--from", tmp_path / "owner.keys.csv", "--name", "new")
    assert rig.stored().setups[0].name == "new"


def test_an_everyday_save_puts_a_lost_key_back_and_needs_no_keyring(rig):
    file = ProfileFile(rig.enrol("keys").desktop.paths.profile, prompts=False)
    file.load()
    replace_keyring(rig.desktop)
    file.save(profile())
    rig.desktop.stop_keyring()
    file.save(latest := profile())
    with pytest.raises(vault.KeyringUnavailable):
        file.replace(profile())
    rig.desktop.start_keyring()
    assert rig.stored().enrolment == latest.enrolment


@pytest.mark.parametrize("running", [True, False])
def test_deleting_leaves_nothing_of_an_interrupted_enrolment_or_a_lost_file(rig, typeguard, running):  # noqa: F811
    paths = rig.enrol("keys").desktop.paths
    paths.profile.unlink()
    rig.enrol("keys")
    ProfileFile(paths.staged_profile).save(profile())
    assert len(names()) == 3
    if running:
        rig.start().prove()
        rig.ask("profile.delete")
    else:
        reply(typeguard, "profile", "delete")
    assert (list(paths.data.glob("*.enc")), names()) == ([], set())


def test_a_purge_erases_orphans_and_no_key_that_another_folder_may_need(rig, typeguard, tmp_path):  # noqa: F811
    paths = rig.desktop.paths
    others = [tmp_path / name / "profile.enc" for name in ("other", "moved", "first release", "copy")]
    for other in others[:2]:
        ProfileFile(other).save(profile())
    others[1] = others[1].parent.rename(tmp_path / "moved on") / "profile.enc"
    install_profile("enrolled-format-1.enc", others[2])
    rig.enrol("keys")
    shutil.copytree(paths.data, others[3].parent)
    ProfileFile(others[3]).load()
    needed = names()
    ProfileFile(paths.staged_profile).save(profile())
    paths.staged_profile.unlink()
    vault.Vault().create("wizard-12345")
    code, _, said = typeguard("service", "uninstall", "--purge")
    assert (code, names(), list(paths.data.iterdir())) == (0, needed, [])
    assert said.count("profile-") == 2
    for other in others:
        assert ProfileFile(other).load().setups


def test_a_key_of_the_first_release_is_erased_after_its_file_is_lost(rig, typeguard):  # noqa: F811
    install_profile("enrolled-format-1.enc", rig.desktop.paths.profile)
    rig.stored()
    rig.desktop.paths.profile.unlink()
    assert (typeguard("service", "uninstall", "--purge")[0], names()) == (0, set())


@pytest.mark.parametrize("left_open", [False, True])
def test_a_locked_keyring_is_explained_once_prompts_once_and_its_unlock_is_noticed(rig, monkeypatch, left_open):
    prompts, told, dismissed = [], [], threading.Event()

    def person(*_, **__):
        prompts.append(threading.current_thread())
        if left_open:
            dismissed.wait()
        return True, ("ao", [])

    monkeypatch.setattr(secretstorage.util, "exec_prompt", person)
    monkeypatch.setattr(Reporter, "tell", lambda _, *words: told.append(words))
    rig.enrol("keys").desktop.stop_keyring()
    rig.desktop.start_keyring(unlocked=False)
    try:
        assert "keyring is locked" in rig.start("impaired").status["reason"]
        wait_until(lambda: prompts)
        for _ in range(6):
            rig.skip(120)
            rig.wait(rig.parts.profiles._opening.done)
            rig.tick()
        assert [entry["code"] for entry in rig.desktop.events("warning")] == ["warning.impaired"]
        ((title, text),) = told
        assert (len(prompts), "TypeGuard" in title, "typing profile" in text) == (1, True, True)
        if not left_open:
            with pytest.raises(vault.KeyringLocked):
                rig.ask("profile.unlock")
            assert len(prompts) == 2
        assert rig.parts.profiles._retry_at - keeper.system.now() <= 3
        rig.desktop.stop_keyring()
        rig.desktop.start_keyring()
        rig.wait(lambda: rig.state == "protecting")
        assert rig.saver.calls == 0
    finally:
        dismissed.set()
        for thread in prompts:
            thread.join()


def test_a_keyring_that_prompts_without_warning_is_asked_again_only_by_the_user(rig, monkeypatch):
    prompts = []

    def refuse(*_):
        prompts.append(1)
        raise keyring.errors.KeyringLocked

    rig.enrol("keys")
    with monkeypatch.context() as patch:
        patch.setattr(keyring.backends.SecretService.Keyring, "get_password", refuse)
        rig.start("impaired")
        for _ in range(3):
            rig.skip(120)
            rig.wait(rig.parts.profiles._opening.done)
    assert (prompts, rig.ask("profile.unlock")["state"]) == ([1], "protecting")


def test_locking_the_keyring_and_restarting_the_daemon_is_a_fault(rig):
    rig.enrol("keys").start().desktop.stop_keyring()
    rig.start("impaired").type(typing_keys(OWNER, 200))
    assert "keyring" in rig.desktop.events("lock")[0]["cause"]


def test_asking_for_a_vanished_profile_keeps_no_traceback(rig):
    rig.enrol("keys").start().desktop.paths.profile.unlink()
    rig.start("impaired")
    with pytest.raises(TypeGuardError, match="vanished"):
        rig.ask("profile.show")
    assert rig.parts.profiles.problem.__traceback__ is None


def test_a_keyring_that_this_login_made_is_not_called_locked(bare_desktop, monkeypatch):
    bare_desktop.start_bus()
    bare_desktop.start_keyring(unlocked=False)
    bare_desktop.enter(monkeypatch)
    with socket.socket(socket.AF_UNIX) as control:  # What PAM tells the running keyring daemon: "unlock".
        control.connect(str(bare_desktop.folder / "run/keyring/control"))
        control.sendall(b"\0" + struct.pack(">III", 12 + len(b"secret"), 1, len(b"secret")) + b"secret")
        control.recv(8)
    with pytest.raises(vault.KeyringUnavailable, match=r"not offered yet\)\. Log out and in again"):
        vault.Vault().probe()
