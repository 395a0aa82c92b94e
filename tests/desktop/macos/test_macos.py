"""What is particular to macOS, on stand-ins for its frameworks."""

import asyncio
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from tests.desktop_session import wait_until
from typeguard_daemon.desktop import autostart, camera_names, cameras, keys, login, password
from typeguard_daemon.desktop.keyboard import Keyboard
from typeguard_daemon.desktop.macos.watchdog import ALARM_VARIABLE
from typeguard_daemon.desktop.problems import KeysHidden, NoPasswordPrompt
from typeguard_daemon.errors import TypeGuardError


@pytest.fixture
def mac(enter_system):
    return enter_system("macos")


def listen_to_launchctl(mac):
    calls = mac.desktop.folder / "calls"
    calls.touch()
    mac.desktop.script("launchctl", f'echo "$*" >> "{calls}"')
    return calls.read_text


def test_keys_are_named_by_position_with_their_modifiers_until_macos_turns_the_tap_off(mac):
    heard, down, up, modifiers, shift = [], 10, 11, 12, 1 << 17
    listener = keys.open_listener(lambda edge: heard.append((edge.key, edge.down, edge.shortcut)), False)
    # Shift with the key in the place of Q; Command with C; a character typed with the right Option key; Caps Lock.
    events = [(modifiers, 56, shift), (down, 12, shift), (up, 12, 0), (modifiers, 56, 0)]
    events += [(down, 8, 1 << 20), (down, 37, 1 << 19 | 0x40), (modifiers, 57, 1 << 16)]
    for kind, code, flags in (*events, (0xFFFFFFFE, 0, 0), (down, 8, 0)):
        mac.send_to_tap(kind, {mac.quartz.kCGKeyboardEventKeycode: code, "flags": flags})
    assert heard == [
        *[("shift", True, False), ("q", True, False), ("q", False, False), ("shift", False, False)],
        *[("c", True, True), ("l", True, False), ("caps_lock", True, False), ("caps_lock", False, False)],
    ]
    assert not listener.alive()
    wait_until(lambda: mac.quartz.CFMachPortInvalidate.called)


def camera_format(width, height, *rates):
    return SimpleNamespace(
        formatDescription=lambda: SimpleNamespace(width=width, height=height),
        videoSupportedFrameRateRanges=lambda: [SimpleNamespace(maxFrameRate=lambda r=rate: r) for rate in rates],
    )


@pytest.mark.parametrize("in_a_call", [False, True])
def test_the_fastest_format_that_is_large_enough_is_held_while_the_camera_opens(mac, in_a_call):
    best, camera = camera_format(1280, 720, 30, 60), MagicMock(isInUseByAnotherApplication=lambda: in_a_call)
    others = [camera_format(320, 240, 100), camera_format(640, 480, 30), camera_format(1920, 1080, 60.0002)]
    camera.formats.return_value, camera.lockForConfiguration_.return_value = [*others, best], (True, None)
    mac.cameras.append(camera)
    with cameras.holding_mode(0, 640, 480, 100):
        assert [call.args[0] for call in camera.setActiveFormat_.call_args_list] == ([] if in_a_call else [best])
        assert not camera.unlockForConfiguration.called
    assert camera.unlockForConfiguration.called is not in_a_call


def test_secure_input_is_told_apart_from_deafness(mac):
    mac.libraries.IsSecureEventInputEnabled = lambda: 1
    keyboard = Keyboard(print, lambda *_: mac.quartz)
    keyboard.tend(0, evdev=False)
    assert isinstance(keyboard.problem, KeysHidden)


@pytest.mark.parametrize(("new_process_says", "code"), [(0, "keys_not_allowed"), (1, "keys_need_restart")])
def test_a_grant_that_only_a_new_process_gets_is_told_from_none(mac, monkeypatch, new_process_says, code):
    mac.quartz.CGPreflightListenEventAccess.return_value = mac.quartz.CGRequestListenEventAccess.return_value = False
    monkeypatch.setattr(sys, "executable", str(mac.desktop.script("python", f"echo {new_process_says}")))
    with pytest.raises(TypeGuardError) as raised:
        keys.open_listener(print, False)
    assert raised.value.code == code


def test_consent_to_the_camera_is_asked_for_before_it_is_opened(mac):
    device = mac.av.AVCaptureDevice
    device.authorizationStatusForMediaType_.return_value = mac.av.AVAuthorizationStatusNotDetermined
    with pytest.raises(TypeGuardError, match="System Settings"):
        camera_names.locate("any")
    device.requestAccessForMediaType_completionHandler_.assert_called_once()


def test_starting_a_running_agent_restarts_it_and_the_daemon_knows_why(mac):
    calls = listen_to_launchctl(mac)
    autostart.manager().start()
    assert "kickstart -k gui/" in calls()
    assert asyncio.run(login.is_restarting(None))


def test_an_agent_that_is_unloaded_without_proof_is_loaded_again(mac, monkeypatch):
    calls = listen_to_launchctl(mac)
    autostart.manager().install()
    monkeypatch.setenv(ALARM_VARIABLE, "1")
    assert asyncio.run(login.start_again(None))
    wait_until(lambda: "bootstrap gui/" in calls())


def test_a_dialog_that_cannot_be_shown_is_no_wrong_password(mac):
    mac.will_give_password(False, error=-1004)
    with pytest.raises(NoPasswordPrompt):
        asyncio.run(password.ask_password("Someone asked to pause"))
