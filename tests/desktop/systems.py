"""One driver for each operating system's folder: what its user, hardware and services do in `test_interface.py`."""

import os
import socket
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

from tests import needs
from tests.desktop_session import wait_until
from typeguard_daemon.desktop.linux import cameras, password
from typeguard_daemon.desktop.macos import frameworks, login, transport
from typeguard_daemon.desktop.posix import policy_file


class Posix:
    hanging_command = ("sleep", "1000")
    first_camera = 0

    def hanging_processes(self):
        return self.desktop.processes("sleep")

    def installed_items(self):
        return [path for path in Path.home().rglob("*") if not path.is_dir()]

    def install_policy(self, monkeypatch):
        monkeypatch.setattr(policy_file, "PATH", self.desktop.policy)
        monkeypatch.setattr(policy_file, "OWNER", os.getuid())
        self.desktop.set_policy("")

    def let_anyone_change_policy(self):
        self.desktop.policy.chmod(0o666)


class Linux(Posix):
    """A real X server, bus, i3lock and dunst. polkit, systemctl and the camera's files are stand-ins."""

    def __init__(self, desktop, monkeypatch):
        self.desktop = desktop
        desktop.start_display()
        desktop.start_bus()
        desktop.install_locker()
        desktop.script("systemctl", '[ "$1" != --global ]')
        monkeypatch.setattr(cameras, "SYSFS", desktop.folder / "sys")
        monkeypatch.setattr(cameras, "DEVICES", desktop.folder / "dev")
        monkeypatch.setattr(password, "_is_admin", lambda: True)

    def unlock(self):
        self.desktop.unlock()

    def break_locker(self):
        self.desktop.script("i3lock", "exit 1")

    def give_input(self):
        self.desktop.run("xdotool", "mousemove_relative", "1", "1")

    def move_pointer(self, x, y):
        self.desktop.run("xdotool", "mousemove", str(x), str(y))

    def click_and_scroll(self):
        self.desktop.run("xdotool", "click", "1", "click", "2", "click", "3", "click", "4", "click", "5")

    def plug_camera(self, label):
        (node := self.desktop.folder / "sys/video0").mkdir(parents=True)
        (node / "name").write_text(label)
        (node / "index").write_text("0")

    def will_give_password(self, right):
        self.desktop.script("pkcheck", f'case "$*" in *interaction) exit {int(not right)};; *) exit 2;; esac')

    def start_notifications(self):
        self.desktop.spawn(needs.program("dunst"))
        self.desktop.wait_for_name("org.freedesktop.Notifications")

    def click_only_button(self):
        wait_until(lambda: self.desktop.run("dunstctl", "count", "displayed").stdout.strip() == "1")
        self.desktop.run("dunstctl", "action")

    def log_in_again(self, monkeypatch):
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={self.desktop.folder}/another-bus")


class MacOS(Posix):
    """Stand-ins for its frameworks and programs."""

    def __init__(self, desktop, monkeypatch):
        self.desktop, self.idle_s, self.cameras, self.locks = desktop, 60.0, [], True
        self.session = {"kCGSSessionOnConsoleKey": True, "kCGSSessionAuditIDKey": 100}
        self.quartz = MagicMock(
            CGSessionCopyCurrentDictionary=lambda: self.session,
            CGEventSourceSecondsSinceLastEventType=lambda *_: self.idle_s,
            CGEventGetIntegerValueField=lambda event, field: event.get(field, 0),
            CGEventGetDoubleValueField=lambda event, field: event[field],
            CGEventGetFlags=lambda event: event["flags"],
            CGEventGetLocation=lambda event: event["at"],
            CFRunLoopRunInMode=lambda *_: time.sleep(0.02) or self.quartz.kCFRunLoopRunTimedOut,
        )
        self.libraries = SimpleNamespace(
            SACLockScreenImmediate=lambda: self.session.update(CGSSessionScreenIsLocked=self.locks),
            IsSecureEventInputEnabled=lambda: 0,
        )
        self.av, self.local = MagicMock(), MagicMock()
        self.av.AVCaptureDevice.devicesWithMediaType_ = lambda kind: self.cameras * (kind is self.av.AVMediaTypeVideo)
        self.av.AVCaptureDevice.authorizationStatusForMediaType_.return_value = self.av.AVAuthorizationStatusAuthorized
        modules = {"Quartz": self.quartz, "AVFoundation": self.av, "LocalAuthentication": self.local}
        modules["objc"] = SimpleNamespace(autorelease_pool=nullcontext)
        modules["CoreMedia"] = SimpleNamespace(CMVideoFormatDescriptionGetDimensions=lambda description: description)
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        monkeypatch.setattr(frameworks, "library", lambda path: self.libraries)
        monkeypatch.setattr(login, "_SYSCTL", desktop.script("sysctl", "echo one-boot"))
        # Linux also gives the peer's user in the second field.
        monkeypatch.setattr(transport, "_SOL_LOCAL", socket.SOL_SOCKET)
        monkeypatch.setattr(transport, "_LOCAL_PEERCRED", socket.SO_PEERCRED)
        desktop.script("launchctl", '[ "$1" != print ]')

    def unlock(self):
        del self.session["CGSSessionScreenIsLocked"]

    def break_locker(self):
        self.locks = False

    def give_input(self):
        self.idle_s = 0.0

    def send_to_tap(self, kind, event):
        *_, option, kinds, callback, _ = self.quartz.CGEventTapCreate.call_args.args
        assert option is self.quartz.kCGEventTapOptionListenOnly
        if kind > 63 or kinds & 1 << kind:
            callback(None, kind, event, None)

    def move_pointer(self, x, y):
        self.send_to_tap(5, {"at": (x, y)})

    def click_and_scroll(self):
        for kind in (1, 2, 25, 26, 3, 4):
            self.send_to_tap(kind, {})
        for lines in (0.1, -3.0):
            self.send_to_tap(22, {self.quartz.kCGScrollWheelEventFixedPtDeltaAxis1: lines})

    def plug_camera(self, label):
        self.cameras.append(SimpleNamespace(uniqueID=lambda: "0x1420000005ac8600", localizedName=lambda: label))

    def will_give_password(self, right, error=-1):
        def evaluate(_policy, _reason, reply):
            reply(right, None if right else SimpleNamespace(code=lambda: error))

        self.local.LAContext.new().evaluatePolicy_localizedReason_reply_ = evaluate

    def start_notifications(self):
        clicked = self.desktop.folder / "clicked"
        self.desktop.script("osascript", f'until [ -e "{clicked}" ]; do sleep 0.05; done; shift $(($# - 1)); echo "$1"')

    def click_only_button(self):
        (self.desktop.folder / "clicked").touch()

    def log_in_again(self, monkeypatch):
        self.session["kCGSSessionAuditIDKey"] += 1


DRIVERS = {"linux": Linux, "macos": MacOS}
