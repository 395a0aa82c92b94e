"""The driver of the behaviour suite on Windows. It is a pytest plugin, loaded under Wine."""

import sys
from types import SimpleNamespace

import pytest

from tests.waiting import wait_until
from tests.windows import hardware, stand_ins
from typeguard_daemon.desktop.windows import (
    autostart,
    cameras,
    lock,
    login,
    notifications,
    password,
    policy_file,
    process,
    security,
    window,
)
from typeguard_daemon.desktop.windows.session_window import session_window
from typeguard_daemon.desktop.windows.win32 import winreg

PROGRAM_FILES = "O:BAD:(A;;FA;;;SY)(A;;FA;;;BA)(A;;0x1200a9;;;BU)(A;OICIIO;GA;;;CO)"
"""What a file or folder inherits there."""


class Windows:
    """Wine's own hooks, windows, pipes and registry. The lock screen, prompt, camera and file rights are stand-ins."""

    hanging_command = (sys.executable, "-c", "import time; time.sleep(1000)")
    first_camera = 1400

    def __init__(self, monkeypatch):
        self.monkeypatch, self.launched, self.rights = monkeypatch, [], PROGRAM_FILES
        launch = process.launch

        def noted_launch(*arguments):
            self.launched.append(launch(*arguments))
            return self.launched[-1]

        monkeypatch.setattr(process, "launch", noted_launch)
        monkeypatch.setattr(lock, "LockWorkStation", lambda: stand_ins.announce(stand_ins.LOCK))
        # Starting the service would start a whole daemon, which `scenario_product.py` does.
        monkeypatch.setattr(autostart, "command", lambda *_: list(self.hanging_command))
        session_window().locked = False

    def close(self):
        for child in self.launched:
            child.kill()
            child.wait()

    def unlock(self):
        stand_ins.announce(stand_ins.UNLOCK)

    def break_locker(self):
        self.monkeypatch.setattr(lock, "LockWorkStation", lambda: 1)

    def hanging_processes(self):
        return [child for child in self.launched if child.poll() is None]

    def give_input(self):
        hardware.mouse(hardware.MOVE, 1, 1)

    def move_pointer(self, x, y):
        hardware.mouse(hardware.MOVE | hardware.ABSOLUTE, x, y)

    def click_and_scroll(self):
        for flags in (*hardware.LEFT, *hardware.MIDDLE, *hardware.RIGHT):
            hardware.mouse(flags)
        for turn in (120, -120):
            hardware.mouse(hardware.WHEEL, wheel=turn)

    def plug_camera(self, label):
        path = r"\\?\usb#vid_046d&pid_085b&mi_00#7&1a2b&0&0000#{e5323777-f976-4f5b-9b55-b94699c46e44}\global"
        found = SimpleNamespace(index=0, name=label, path=path)
        self.monkeypatch.setattr(cameras, "enumerate_cameras", lambda backend: [found])

    def will_give_password(self, right):
        prompt = process.module_command(stand_ins.__name__, "right" if right else "wrong")
        self.monkeypatch.setattr(password, "PROMPT", prompt)

    def start_notifications(self):
        pass

    def click_only_button(self):
        popup = wait_until(lambda: stand_ins.FindWindow(window.CLASS, "Title"))
        button = wait_until(lambda: stand_ins.FindWindowEx(popup, None, "BUTTON", None))
        notifications.SendMessage(button, 0xF5, 0, 0)  # BM_CLICK

    def log_in_again(self, monkeypatch):
        monkeypatch.setattr(login, "_began_at", lambda _: 1)

    def installed_items(self):
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, autostart.RUN) as key:
            return [winreg.EnumValue(key, place) for place in range(winreg.QueryInfoKey(key)[1])]

    def install_policy(self, monkeypatch):
        def access(path):
            with security.descriptor_from(self.rights) as descriptor:
                return security.access_in(descriptor)

        monkeypatch.setattr(policy_file.security, "access_to_file", access)

    def let_anyone_change_policy(self):
        self.rights += "(A;;FW;;;BU)"


@pytest.fixture
def user(monkeypatch):
    driver = Windows(monkeypatch)
    yield driver
    driver.close()
