"""A lock counts only while the screen is seen to be held, and only a clean end of that is an unlock."""

import asyncio
import os
import shutil
import signal
import sys

import pytest
from Xlib import X
from Xlib.display import Display

from tests import needs
from tests.desktop.screens import after_lock, becomes
from tests.desktop.stand_ins import ScreenSaver
from tests.desktop_session import PASSWORD, PATIENCE_S, wait_until
from typeguard_daemon.desktop import screen
from typeguard_daemon.desktop.linux import processes
from typeguard_daemon.desktop.screen import ScreenState

KERNEL = tuple(map(int, os.uname().release.split(".")[:2]))
needs_exit_codes = pytest.mark.skipif(KERNEL < (6, 15), reason="older kernels tell only a parent how a process ended")


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", PATIENCE_S)


def only(surveyed, name):
    surveyed._usable = [locker for locker in surveyed._usable if locker.name == name]


def take_keyboard(desktop, size=(200, 300)):
    """Does what a toolkit does for a menu. Closing the connection closes the menu."""
    display = Display(desktop.env["DISPLAY"])
    window = display.screen().root.create_window(0, 0, *size, 0, X.CopyFromParent, override_redirect=True)
    window.map()
    assert window.grab_keyboard(True, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.GrabSuccess
    return display


async def stays_open_until(surveyed, condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():
            assert await surveyed.state() is ScreenState.OPEN
            await asyncio.sleep(0.05)
    assert await surveyed.state() is ScreenState.OPEN


@pytest.mark.parametrize("command", [("xss-lock", "--", "i3lock", "-n"), ("sleep", "1000")])
def test_a_command_that_only_keeps_running_is_no_lock_and_is_started_once(desktop, on_screen, monkeypatch, command):
    needs.program(command[0])
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", 1)

    async def scenario(surveyed):
        only(surveyed, "command")
        assert [await surveyed.lock() for _ in range(3)] == [None] * 3
        (pid,) = wait_until(lambda: desktop.processes(command[0]))
        os.kill(pid, signal.SIGKILL)
        await stays_open_until(surveyed, lambda: not desktop.processes(command[0]))

    on_screen(scenario, command)


def test_xss_lock_as_the_command_locks_through_logind_and_is_started_once(desktop, on_screen):
    desktop.start_logind()

    async def scenario(surveyed):
        for _ in range(2):
            assert await surveyed.lock()
            desktop.unlock()
            assert await after_lock(surveyed) is ScreenState.OPEN
        assert len(desktop.processes("xss-lock")) == 1

    on_screen(scenario, (needs.program("xss-lock"), "--session=auto", "--ignore-sleep", "--", "i3lock", "-n"))


def test_a_slow_wrapper_that_fails_is_no_lock(on_screen, patient):
    async def scenario(surveyed):
        only(surveyed, "command")
        assert await surveyed.lock() is None
        assert await surveyed.state() is ScreenState.OPEN

    on_screen(scenario, ("sh", "-c", "sleep 2.5; exit 1"))


@pytest.mark.parametrize("script", ["sleep 2.5; i3lock -n", "i3lock", "i3lock -n; exit 0"])
def test_slow_forking_and_wrapped_lockers_are_confirmed_and_unlocked(desktop, on_screen, patient, script):
    async def scenario(surveyed):
        assert await surveyed.lock() == "command"
        assert await surveyed.lock() == "command"
        assert len(desktop.lockers_started()) == 1
        desktop.run("xdotool", "key", *PASSWORD, "Return")
        assert await after_lock(surveyed) is ScreenState.OPEN

    on_screen(scenario, ("sh", "-c", script))


@pytest.mark.parametrize("program", ["i3lock", "xsecurelock"])
def test_a_locker_is_confirmed_under_any_name(desktop, on_screen, patient, program):
    renamed = shutil.copy(
        shutil.which(program, path=os.defpath) or needs.missing(f"needs {program}"),
        desktop.folder / "bin" / "my-locker",
    )

    async def scenario(surveyed):
        assert await surveyed.lock() == "command"

    on_screen(scenario, (str(renamed),))


def test_a_program_on_another_display_is_not_taken_for_the_locker(desktop, on_screen, patient):
    renamed = shutil.copy(needs.program("i3lock"), desktop.folder / "bin" / "my-locker")
    holds_a_socket = "import socket, time; held = socket.socketpair(); time.sleep(10)"
    command = desktop.script("lock", f'{renamed}\nDISPLAY=elsewhere {sys.executable} -IS -c "{holds_a_socket}" &')

    async def scenario(surveyed):
        assert await surveyed.lock() == "command"
        assert processes.name(surveyed._programs.hold.pid) == "my-locker"

    on_screen(scenario, (str(command),))


@pytest.mark.parametrize(
    ("script", "ending"),
    [
        ("exec i3lock -n", signal.SIGKILL),
        ("exec i3lock -n", signal.SIGTERM),
        ("i3lock", signal.SIGSEGV),
        ("i3lock -n; exit $?", signal.SIGKILL),
    ],
)
def test_a_killed_locker_is_no_unlock_and_is_tried_last(desktop, on_screen, patient, monkeypatch, script, ending):
    monkeypatch.setattr(processes, "_PIDFD_GET_INFO", 0)  # As on a kernel before 6.15.

    async def scenario(surveyed):
        assert await surveyed.lock() == "command"
        # i3lock starts a helper, and only then forks into the background.
        os.kill(desktop.processes("i3lock")[-1 if script == "i3lock" else 0], ending)
        assert await after_lock(surveyed) is ScreenState.BROKEN
        assert await surveyed.state() is ScreenState.OPEN
        assert await surveyed.lock() == "i3lock"

    on_screen(scenario, ("sh", "-c", script))


@needs_exit_codes
def test_a_locker_that_someone_else_starts_and_ends_is_no_unlock(desktop, on_screen):
    async def scenario(surveyed):
        locker = desktop.spawn("i3lock", "--nofork")
        await becomes(surveyed, ScreenState.LOCKED)
        locker.terminate()
        locker.wait()
        assert await after_lock(surveyed) is ScreenState.BROKEN

    on_screen(scenario)


@needs_exit_codes
def test_a_crash_that_a_wrapper_hides_is_learnt_from_the_kernel(desktop, on_screen, patient):
    async def scenario(surveyed):
        assert await surveyed.lock() == "command"
        desktop.kill_locker()
        assert await after_lock(surveyed) is ScreenState.BROKEN

    on_screen(scenario, ("sh", "-c", "i3lock -n; exit 0"))


def test_no_lock_is_confirmed_while_a_menu_is_open_and_one_is_afterwards(desktop, on_screen, patient):
    menu = take_keyboard(desktop)

    async def scenario(surveyed):
        assert await surveyed.lock() is None
        assert await surveyed.state() is ScreenState.OPEN
        assert not desktop.processes("i3lock")
        menu.close()
        assert await surveyed.lock() == "i3lock"

    on_screen(scenario)


def test_a_locker_that_takes_over_from_a_closing_menu_is_confirmed(desktop, on_screen, patient):
    menu = take_keyboard(desktop)

    async def scenario(surveyed):
        locking = asyncio.create_task(surveyed.lock())
        while menu.get_input_focus().focus in {X.NONE, X.PointerRoot}:  # i3lock takes the focus to close menus.
            await asyncio.sleep(0.01)
        menu.close()
        assert await locking == "i3lock"

    on_screen(scenario)


def test_xss_locks_hint_is_no_lock_while_its_locker_waits_for_a_menu(desktop, on_screen):
    desktop.start_logind()
    desktop.spawn(needs.program("xss-lock"), "--session=auto", "--ignore-sleep", "--", "i3lock", "--nofork")
    menu = take_keyboard(desktop)

    def hinted():
        desktop.logind("/session/auto", "org.freedesktop.login1.Session.Lock")
        return "true" in desktop.get_session("LockedHint")

    async def scenario(surveyed):
        assert await surveyed.state() is ScreenState.OPEN
        wait_until(hinted)
        await stays_open_until(surveyed, lambda: "false" in desktop.get_session("LockedHint"))

    on_screen(scenario)
    menu.close()


def test_a_screenshot_tool_that_covers_the_screen_is_no_lock(desktop, on_screen, patient):
    tool = take_keyboard(desktop, size=(1366, 768))

    async def scenario(surveyed):
        assert await surveyed.state() is ScreenState.OPEN
        assert await surveyed.lock() is None

    on_screen(scenario)
    tool.close()


def test_on_wayland_a_running_command_is_no_lock_but_may_hide_one(desktop, on_screen, monkeypatch):
    desktop.start_sway()
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", 1)

    async def scenario(surveyed):
        only(surveyed, "command")
        assert surveyed.sees_locks
        assert await surveyed.lock() is None
        assert (await surveyed.state(), surveyed.sees_locks) == (ScreenState.OPEN, False)

    on_screen(scenario, ("sleep", "1000"))


def test_on_wayland_the_desktops_own_service_shows_that_a_command_locked_nothing(desktop, on_screen, monkeypatch):
    desktop.start_sway()
    ScreenSaver(desktop, "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver", works=False)
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", 0.3)

    async def scenario(surveyed):
        only(surveyed, "command")
        assert (await surveyed.lock(), surveyed.sees_locks) == (None, True)

    on_screen(scenario, ("true",))


def test_on_x11_an_unknown_program_that_covers_the_screen_when_asked_may_be_a_lock(desktop, on_screen, monkeypatch):
    renamed = shutil.copy(needs.program("i3lock"), desktop.folder / "my-locker")
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", 5)

    async def scenario(surveyed):
        only(surveyed, "command")
        asyncio.get_running_loop().call_later(0.3, desktop.spawn, renamed, "--nofork")
        assert (await surveyed.lock(), surveyed.sees_locks) == (None, False)

    on_screen(scenario, ("true",))


def test_on_wayland_a_forking_locker_of_any_name_is_seen_to_lock_and_to_crash(desktop, on_screen, patient):
    desktop.start_sway()
    renamed = shutil.copy(needs.program("swaylock"), desktop.folder / "bin" / "my-locker")

    async def scenario(surveyed):
        assert (await surveyed.lock(), surveyed.sees_locks) == ("command", True)
        os.kill(max(desktop.processes("my-locker")), signal.SIGKILL)
        await becomes(surveyed, ScreenState.BROKEN)

    on_screen(scenario, (str(renamed), "--daemonize"))
