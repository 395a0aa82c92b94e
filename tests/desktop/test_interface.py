"""One behaviour suite for every operating system's folder. It uses nothing but the interface.

`user` is a driver from `systems.py`, or the one in `tests/windows` when this runs under Wine.
"""

import asyncio
import subprocess
import sys
import tempfile
import threading
from annotationlib import Format, get_annotations
from importlib import import_module
from pathlib import Path

import pytest

import typeguard_daemon.desktop as parts
from tests.desktop.screens import after_lock
from tests.waiting import PATIENCE_S, wait_until
from typeguard_daemon.desktop import (
    autostart,
    camera_names,
    cameras,
    files,
    idle,
    interface,
    keyring,
    keys,
    launchers,
    lock,
    login,
    notifications,
    password,
    pointer,
    policy_file,
    process,
    screen,
    session,
    system,
    transport,
    watchdog,
)
from typeguard_daemon.desktop.problems import PolicyNotAdmins
from typeguard_daemon.desktop.screen import ScreenState
from typeguard_daemon.errors import TypeGuardError

FOLDERS = {path.parent.name for path in Path(parts.__file__).parent.glob("*/session.py")}


def linked(scenario):
    async def within():
        async with asyncio.timeout(PATIENCE_S), session.connect() as link:
            return await scenario(link)

    return asyncio.run(within())


def test_every_folder_has_a_driver():
    assert {"linux", "macos", "windows"} == FOLDERS


def test_every_part_offers_what_the_interface_says(user):
    for name, annotation in get_annotations(parts, format=Format.STRING).items():
        protocol = getattr(interface, annotation.removeprefix("interface."))
        members = [member for member in (*vars(protocol), *protocol.__annotations__) if not member.startswith("_")]
        assert members
        assert [member for member in members if not hasattr(getattr(parts, name), member)] == []


def test_importing_the_interface_loads_no_system():
    script = "import sys; from typeguard_daemon.desktop import keyboard, lock, problems, system; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"asyncio", "jeepney", "Xlib", "termios", *(f"{parts.__name__}.{name}" for name in FOLDERS)}.isdisjoint(
        loaded
    )


def test_a_system_with_no_folder_is_told_so(monkeypatch):
    monkeypatch.setattr(parts, "_NAME", "haiku")
    with pytest.raises(TypeGuardError, match="Haiku is not supported yet") as raised:
        session.display()
    assert raised.value.code == "unsupported_system"


def test_a_lock_is_confirmed_and_its_unlock_is_seen(user, monkeypatch):
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", PATIENCE_S)

    async def scenario(link):
        surveyed = lock.screen(link)
        await surveyed.survey()
        assert await surveyed.state() is ScreenState.OPEN
        assert await surveyed.lock() == surveyed.confirmed == surveyed.lockers[0]
        assert await surveyed.state() is ScreenState.LOCKED
        user.unlock()
        assert await after_lock(surveyed) is ScreenState.OPEN

    linked(scenario)


def test_locks_that_fail_are_not_claimed_and_do_not_pile_up(user, monkeypatch):
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", 0.3)
    user.break_locker()

    async def scenario(link):
        surveyed = lock.screen(link)
        await surveyed.survey(user.hanging_command)
        assert [await surveyed.lock() for _ in range(3)] == [None] * 3
        assert (await surveyed.state(), surveyed.sees_locks) == (ScreenState.OPEN, True)

    linked(scenario)
    assert len(wait_until(user.hanging_processes)) == 1


def test_stillness_and_input_are_told_apart(user):
    async def scenario(link):
        monitor = idle.monitor(link)
        while await monitor.active() is not False:
            await asyncio.sleep(0.05)
        while not await monitor.active():
            user.give_input()

    linked(scenario)


def test_the_pointers_moves_clicks_and_scrolling_are_reported_in_order_with_their_times(user):
    began, listener, heard = system.now(), pointer.open_listener(evdev=False), []

    def hears(name):
        heard.extend(listener.read())
        return any(report.name == name for report in heard)

    wait_until(lambda: user.move_pointer(30, 40) or hears("move"))
    user.click_and_scroll()
    wait_until(lambda: hears("scroll_down"))
    assert heard[0][1:4] == ("move", 30, 40)
    names = [report.name for report in heard if report.name != "move"]
    assert names == ["left_down", "left_up", "right_down", "right_up", "scroll_up", "scroll_down"]
    times = [began, *(report.t for report in heard), system.now()]
    assert times == pytest.approx(sorted(times), abs=0.01)
    assert all(report.device for report in heard) and listener.alive()
    listener.close()
    assert not listener.alive()


def test_a_camera_is_found_by_its_stable_name(user):
    with pytest.raises(TypeGuardError) as raised:
        camera_names.locate("Desk Cam")
    assert raised.value.code == "camera_not_connected"
    user.plug_camera("Desk Cam")
    (camera,) = cameras.list_cameras()
    assert (camera.label, camera_names.stable_name(str(user.first_camera)), camera_names.locate(camera.name)) == (
        "Desk Cam",
        camera.name,
        user.first_camera,
    )


def test_a_question_gives_the_key_of_the_button_that_was_clicked(user):
    user.start_notifications()

    async def scenario(link):
        await login.identity(link)  # The link may be in use before the notifier is made.
        asking = asyncio.create_task(notifications.notifier(link).ask("Title", "Text", {"default": "That was me"}))
        await asyncio.to_thread(user.click_only_button)
        return await asking

    assert linked(scenario) == "default"


def test_a_login_keeps_its_identity_and_the_next_has_another(user, monkeypatch):
    began_as = linked(login.identity)
    assert not linked(lambda link: login.is_ending(link, began_as))
    user.log_in_again(monkeypatch)
    assert linked(lambda link: login.is_ending(link, began_as))


def test_a_daemon_that_was_run_by_hand_is_not_brought_back(user):
    assert (watchdog.supervised(), linked(login.is_restarting), linked(login.start_again)) == (False, False, False)


@pytest.mark.parametrize("right", [True, False])
def test_only_the_right_password_is_proof(user, right):
    user.will_give_password(right)
    assert asyncio.run(password.ask_password("Someone asked to pause")) is right


def test_uninstalling_removes_all_that_installing_made(user):
    manager = autostart.manager()
    manager.install()
    manager.start()
    assert manager.status()["installed"]
    manager.disable()
    assert not manager.status()["installed"]
    manager.install()
    autostart.add_login_item(launchers.RESUME, "enroll", "--resume")
    manager.uninstall()
    assert user.installed_items() == []


def test_a_client_reaches_the_daemon_only_while_it_listens(user):
    async def echo(reader, writer, is_admin):
        writer.write(f"{is_admin} ".encode() + await reader.readline())
        writer.close()

    def converse(path):
        connection = transport.connect(path, PATIENCE_S)
        connection.send(b"hello\n")
        lines = [connection.read_line(100), connection.read_line(100)]
        connection.close()
        return lines

    async def scenario(path):
        endpoint = await transport.listen(path, echo, 100)
        assert await asyncio.to_thread(converse, path) == [f"{process.is_admin()} hello\n".encode(), b""]
        assert endpoint.reachable()
        endpoint.close()

    with tempfile.TemporaryDirectory() as folder:  # macOS takes only short paths.
        asyncio.run(scenario(Path(folder, "socket")))
        with pytest.raises((FileNotFoundError, ConnectionRefusedError)):
            converse(Path(folder, "socket"))


def test_a_file_has_one_holder_at_a_time(user, tmp_path):
    with (tmp_path / "lock").open("w") as second:
        with (tmp_path / "lock").open("w") as first:
            assert (files.try_lock(first.fileno()), files.try_lock(second.fileno())) == (True, False)
        assert files.try_lock(second.fileno())


def test_a_file_is_replaced_and_removed_although_a_reader_has_it_open_for_a_moment(user, tmp_path):
    files.make_private_folder(folder := tmp_path / "new" / "folder")
    files.make_private_folder(folder)
    path, draft = folder / "file", folder / "draft"
    path.write_text("old")
    draft.write_text("new")
    threading.Timer(0.1, path.open().close).start()
    files.replace(draft, path)
    assert path.read_text() == "new"
    threading.Timer(0.1, path.open().close).start()
    files.remove(path)
    files.remove(path)
    assert not any(folder.iterdir())


def test_a_policy_that_others_can_change_is_refused(user, monkeypatch):
    user.install_policy(monkeypatch)
    policy_file.require_admins()
    user.let_anyone_change_policy()
    with pytest.raises(PolicyNotAdmins):
        policy_file.require_admins()


def test_an_ordinary_desktop_has_a_display_a_keyring_backend_and_keys_in_view(user):
    module, _, name = keyring.BACKEND.rpartition(".")
    assert hasattr(import_module(module), name)
    assert session.display()
    assert not keys.hidden()
