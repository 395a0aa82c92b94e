"""What is particular to each pointer listener. What they share is in `test_interface.py`."""

import os
import select
import struct
from types import SimpleNamespace

import evdev
import pytest
from evdev import ecodes as e

from tests.desktop_session import wait_until
from typeguard_daemon.desktop import pointer
from typeguard_daemon.desktop.linux import evdev_devices
from typeguard_daemon.errors import TypeGuardError

PER_MM = 10
KINDS = {
    "mouse": {e.EV_KEY: [e.BTN_LEFT, e.KEY_A], e.EV_REL: [e.REL_X, e.REL_Y]},
    "touchpad": {
        e.EV_KEY: [e.BTN_LEFT, e.BTN_TOOL_FINGER],
        e.EV_ABS: [(e.ABS_X, evdev.AbsInfo(0, 0, 1000, 0, 0, PER_MM))],
    },
    "keyboard": {e.EV_KEY: [e.KEY_A]},
}
ONE, TWO = (e.EV_KEY, e.BTN_TOOL_FINGER), (e.EV_KEY, e.BTN_TOOL_DOUBLETAP)


def heard_until(listener, name):
    heard = []
    wait_until(lambda: heard.extend(listener.read()) or any(report.name == name for report in heard))
    return heard


@pytest.fixture
def plugged(bare_desktop, monkeypatch):
    """Pipes in place of the kernel's devices, which have no way to be grabbed."""
    pipes = {}

    def device(path):
        fd = pipes[path][0]
        return SimpleNamespace(
            path=path, name=path, fd=fd, fileno=lambda: fd, capabilities=lambda: KINDS[path], close=lambda: None
        )

    bare_desktop.env |= {"WAYLAND_DISPLAY": "wayland-9999"}
    bare_desktop.enter(monkeypatch)
    monkeypatch.setattr(evdev, "list_devices", lambda: list(pipes))
    monkeypatch.setattr(evdev, "InputDevice", device)
    monkeypatch.setattr(evdev_devices, "fcntl", SimpleNamespace(ioctl=lambda *_: 0))
    monkeypatch.setattr(evdev_devices, "RESCAN_S", 0.05)
    return pipes


def report(pipe, ms, *events):
    stamp = divmod(ms * 1000, 10**6)
    os.write(pipe[1], b"".join(struct.pack("llHHi", *stamp, *event) for event in (*events, (e.EV_SYN, 0, 0))))


def at(x_mm, y_mm):
    return (e.EV_ABS, e.ABS_X, round(x_mm * PER_MM)), (e.EV_ABS, e.ABS_Y, round(y_mm * PER_MM))


def test_evdev_is_opt_in_and_says_when_nothing_can_be_read(plugged):
    plugged["keyboard"] = os.pipe()
    for allowed, code in ((False, "pointer_not_shared"), (True, "no_readable_pointer")):
        with pytest.raises(TypeGuardError) as raised:
            pointer.open_listener(allowed)
        assert raised.value.code == code


def test_evdev_thins_a_fast_mouse_without_losing_its_way_and_passes_over_its_keys(plugged):
    plugged["touchpad"] = os.pipe()
    listener = pointer.open_listener(evdev=True)
    mouse = plugged["mouse"] = os.pipe()
    for ms in range(1000, 1400):
        report(mouse, ms, (e.EV_REL, e.REL_X, 2), (e.EV_REL, e.REL_Y, -1))
    report(mouse, 1400, (e.EV_KEY, e.KEY_A, 1), (e.EV_KEY, e.BTN_LEFT, 1))
    report(mouse, 1500, (e.EV_REL, e.REL_WHEEL, -1))
    *moves, click, scroll = heard_until(listener, "scroll_down")
    listener.close()
    assert 50 <= len(moves) <= 51 and {move.name for move in moves} == {"move"}
    assert click[1:] == ("left_down", 800, -400, "mouse (evdev)")
    assert scroll.t - click.t == pytest.approx(0.1, abs=0.01)


def test_evdev_reads_a_touchpads_strokes_taps_and_scrolling(plugged):
    pad = plugged["touchpad"] = os.pipe()
    listener = pointer.open_listener(evdev=True)
    for began_ms, x_mm in ((0, 10), (1000, 70)):  # Lifting the finger and putting it down elsewhere is no movement.
        report(pad, began_ms, (*ONE, 1), *at(x_mm, 10))
        report(pad, began_ms + 50, *at(x_mm + 5, 12))
        report(pad, began_ms + 100, (*ONE, 0))
    report(pad, 2000, (*ONE, 1), *at(40, 40))
    report(pad, 2030, *at(40.3, 40))
    report(pad, 2090, (*ONE, 0))
    report(pad, 3000, (*ONE, 1), *at(40, 40))
    report(pad, 3010, (*ONE, 0), (*TWO, 1))
    report(pad, 3060, *at(40, 47))
    report(pad, 3100, (*TWO, 0))
    report(pad, 4000, (e.EV_KEY, e.BTN_RIGHT, 1))
    heard = heard_until(listener, "right_down")
    listener.close()
    assert [one[1:4] for one in heard[:2]] == [("move", 5, 2), ("move", 10, 4)]
    assert [one.name for one in heard[2:-1]] == ["left_down", "left_up", "scroll_down", "scroll_down"]
    assert heard[3].t - heard[2].t == pytest.approx(0.09, abs=0.01)


def test_x11_names_the_device_that_took_over_and_notices_a_lost_display(enter_system):
    user = enter_system("linux")
    listener = pointer.open_listener(evdev=False)
    before = wait_until(lambda: user.move_pointer(30, 40) or listener.read())
    user.click_and_scroll()
    assert "XTEST" not in before[0].device
    assert heard_until(listener, "scroll_down")[-1].device == "Virtual core XTEST pointer"
    user.desktop.close()
    wait_until(lambda: not listener.read() and not listener.alive())
    listener.close()


def test_x11_closes_while_events_wait_unread(enter_system):
    user = enter_system("linux")
    listener = pointer.open_listener(evdev=False)
    wait_until(lambda: user.move_pointer(30, 40) or listener.read())
    user.click_and_scroll()
    socket = listener._stream.socket
    wait_until(lambda: select.select([socket], [], [], 0)[0])
    listener.close()
    assert (socket.fileno(), listener.alive()) == (-1, False)


def test_macos_tells_a_trackpad_from_a_mouse_and_notices_a_disabled_tap(enter_system):
    user = enter_system("macos")
    listener, quartz = pointer.open_listener(evdev=False), user.quartz
    user.send_to_tap(5, {"at": (1, 2), quartz.kCGMouseEventSubtype: 3})
    smooth = {quartz.kCGScrollWheelEventFixedPtDeltaAxis1: -0.6, quartz.kCGScrollWheelEventIsContinuous: 1}
    for event in (smooth, smooth, *[smooth | {quartz.kCGScrollWheelEventMomentumPhase: 2}] * 5):
        user.send_to_tap(22, event)
    assert [(one.name, one.device) for one in listener.read()] == [("move", "Trackpad"), ("scroll_down", "Trackpad")]
    user.send_to_tap(0xFFFFFFFE, {})
    assert not listener.alive()
    wait_until(lambda: quartz.CFMachPortInvalidate.called)
