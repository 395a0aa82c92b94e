"""What is particular to Windows in each part of the desktop."""

import asyncio
import ctypes
import socket
import struct
import sys

import pytest

from tests.waiting import PATIENCE_S, wait_until
from tests.windows import hardware, stand_ins
from tests.windows.driver import PROGRAM_FILES
from typeguard_daemon.desktop.problems import NoPasswordPrompt, PolicyNotAdmins
from typeguard_daemon.desktop.windows import (
    cameras,
    clock,
    files,
    hook,
    keys,
    lock,
    notifications,
    password,
    pointer,
    policy_file,
    security,
    starter,
    transport,
    watchdog,
    window,
)
from typeguard_daemon.desktop.windows.win32 import winreg
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.files import write_atomically


def test_wine_has_no_network_but_its_own_loopback():
    assert len(socket.if_nameindex()) == 1


@pytest.fixture
def heard():
    edges = []
    listener = keys.open_listener(edges.append, evdev=False)
    yield edges, listener
    listener.close()


def test_keys_are_named_by_position_and_injected_ones_are_left_out(heard):
    edges, listener = heard
    hardware.key(0x30, True, ord("B"), injected=True)
    for scan_code in (0x10, 0xE048, 0x48):  # The first is where a French keyboard has its A.
        for down in (True, False):
            hardware.key(scan_code, down, ord("A"))
    wait_until(lambda: len(edges) >= 6)
    assert [(edge.key, edge.down) for edge in edges] == [(k, d) for k in ("q", "up", "numpad_8") for d in (True, False)]
    assert not listener.key_is_down()  # Or the injected key would pass for one that a deaf listener missed.
    hardware.key(0x30, False, ord("B"), injected=True)
    hardware.key(0x10, True)
    wait_until(listener.key_is_down)
    hardware.key(0x10, False)


def test_a_key_that_is_heard_late_keeps_its_own_time(heard):
    before = clock.now()
    hardware.key(0x10, False, stamp_ms=(clock.GetTickCount() - 500_000) % 2**32)
    (edge,) = wait_until(lambda: heard[0])
    assert before - 500.1 < edge.t < clock.now() - 499.9


@pytest.mark.parametrize(("held", "shortcut"), [([0xA2], True), ([0xA2, 0xA5], False), ([], False)])
def test_ctrl_makes_a_shortcut_and_altgr_does_not(heard, held, shortcut):
    for down in (True, False):
        for virtual_key in held:
            hardware.key({0xA2: 0x1D, 0xA5: 0xE038}[virtual_key], down, virtual_key)
        hardware.key(0x10, down)
    assert wait_until(lambda: [edge for edge in heard[0] if edge.key == "q"])[0].shortcut is shortcut


def test_injected_clicks_are_left_out():
    listener, names = pointer.open_listener(evdev=False), []
    for flags in (*hardware.LEFT, *hardware.RIGHT):
        hardware.mouse(flags, injected=flags in hardware.LEFT)
    wait_until(lambda: names.extend(report.name for report in listener.read()) or "right_up" in names)
    listener.close()
    assert names == ["right_down", "right_up"]


@pytest.mark.parametrize(("connection", "flags", "state"), [(0, 0, "locked"), (0, 1, "open"), (4, 1, "inactive")])
def test_the_sessions_own_answer_outranks_a_notification(user, monkeypatch, connection, flags, state):
    answer = ctypes.create_string_buffer(struct.pack("I4xIii", 1, 1, connection, flags))

    def query(_server, _session, _kind, found, _size):
        stand_ins.fill(found, ctypes.addressof(answer))
        return 1

    monkeypatch.setattr(lock, "WTSQuerySessionInformation", query)
    monkeypatch.setattr(lock, "WTSFreeMemory", lambda _: None)
    lock.session_window().locked = state != "locked"
    assert asyncio.run(lock.screen(None).state()) == state


def test_the_pipe_admits_only_its_user_and_admins_and_a_client_refuses_another_users(tmp_path, monkeypatch):
    path, access = tmp_path / "socket", security.access_to_handle

    async def silent(reader, writer, is_admin):
        await reader.read()
        writer.close()

    def converse():
        connection = transport.connect(path, 0.2)
        connection.send(b"hello\n")
        with pytest.raises(TimeoutError):
            connection.read_line(100)
        connection.close()
        monkeypatch.setattr(security, "access_to_handle", lambda handle: access(handle)._replace(owner="S-1-5-21-9"))
        with pytest.raises(ConnectionRefusedError):
            transport.connect(path, PATIENCE_S)

    async def scenario():
        endpoint = await transport.listen(path, silent, 100)
        allowed = {account for account, _ in access(endpoint._waiting.handle).allowed}
        assert allowed == {security.own_user(), security.ADMINISTRATORS, security.SYSTEM}
        await asyncio.to_thread(converse)
        endpoint.close()

    asyncio.run(scenario())


def test_a_policy_that_the_user_made_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(policy_file, "PATH", tmp_path / "policy.toml")
    with pytest.raises(FileNotFoundError):
        policy_file.require_admins()
    policy_file.PATH.touch()
    with pytest.raises(PolicyNotAdmins):
        policy_file.require_admins()


@pytest.mark.parametrize("rights", ["O:BUD:(A;;FA;;;BA)", "O:BA", PROGRAM_FILES + "(A;;WD;;;AU)"])
def test_a_policy_with_another_owner_or_with_loose_rights_is_refused(user, monkeypatch, rights):
    user.install_policy(monkeypatch)
    user.rights = rights
    with pytest.raises(PolicyNotAdmins):
        policy_file.require_admins()


def test_a_private_folder_names_its_user_so_that_what_an_elevated_terminal_writes_is_theirs(tmp_path, monkeypatch):
    asked, create = [], files.CreateDirectory

    def noted_create(name, attributes):  # Wine keeps only a Unix mode.
        asked.extend(security.access_in(ctypes.c_void_p.from_address(attributes + 8)).allowed)
        return create(name, attributes)

    monkeypatch.setattr(files, "CreateDirectory", noted_create)
    files.make_private_folder(tmp_path / "home")
    assert {account for account, _ in asked} == {security.own_user(), security.ADMINISTRATORS, security.SYSTEM}


def test_a_file_that_stays_open_is_reported_and_left_whole(tmp_path):
    (path := tmp_path / "settings.toml").write_text("old")
    with path.open(), pytest.raises(TypeGuardError, match="Cannot write"):
        write_atomically(path, b"new")
    assert [found.read_text() for found in tmp_path.iterdir()] == ["old"]


def test_a_hook_that_never_starts_is_given_up(user, monkeypatch):
    monkeypatch.setattr(hook, "STARTS_WITHIN_S", 0.1)
    monkeypatch.setattr(hook.process, "module_command", lambda *_: user.hanging_command)
    with pytest.raises(TypeGuardError, match="security software"):
        keys.open_listener(print, evdev=False)


def test_only_the_first_claim_of_a_flag_succeeds():
    assert [watchdog.Flag("test").claim() for _ in range(2)] == [True, False]


def test_a_writer_is_seen_and_a_held_file_can_still_be_written(tmp_path):
    with (path := tmp_path / "lock").open("w") as holder:
        assert files.try_lock(holder.fileno()) and files.open_for_writing(path)
        path.write_text("Open your window")
    assert not files.open_for_writing(path)


def test_a_prompt_that_cannot_be_shown_is_told_from_a_refusal():
    with pytest.raises(NoPasswordPrompt):  # Wine has none.
        asyncio.run(password.ask_password("Someone asked to pause"))


def test_a_cancelled_question_is_taken_down():
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(notifications.notifier(None).ask("Cancelled", "Text", {"a": "A"}), 0.1))
    wait_until(lambda: not stand_ins.FindWindow(window.CLASS, "Cancelled"))


def test_a_camera_that_settings_forbids_is_told_so():
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, cameras._CONSENT) as key:
        winreg.SetValueEx(key, "Value", 0, winreg.REG_SZ, "Deny")
        try:
            with pytest.raises(TypeGuardError, match="does not let the camera"):
                cameras.require_consent()
        finally:
            winreg.DeleteValue(key, "Value")


def test_a_daemon_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(starter, "WATCHDOG_S", 1)
    assert starter._exit_code(starter.process.launch([sys.executable, "-c", "import time; time.sleep(1000)"])) != 0
