import os
import queue
import struct
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests import needs
from tests.desktop_session import PATIENCE_S, X_KEYCODE, wait_until
from typeguard_daemon.channels.keys.presses import Presses
from typeguard_daemon.channels.keys.recording import KEY_NAMES, KeyPress
from typeguard_daemon.desktop.keyboard import Keyboard
from typeguard_daemon.desktop.linux import key_names as names
from typeguard_daemon.desktop.linux.keys import open_listener
from typeguard_daemon.desktop.macos.key_names import from_macos
from typeguard_daemon.desktop.presses import Edge
from typeguard_daemon.errors import TypeGuardError


def presses_of(*edges):
    presses = Presses()
    return [press for key, down, t in edges for press in presses.add(Edge(ord(key), key, down, t))]


def test_rolled_keys_come_out_in_the_order_they_went_down():
    assert presses_of(("a", 1, 0), ("b", 1, 0.1), ("b", 0, 0.2), ("a", 0, 0.3)) == [
        KeyPress("a", 0, 0.3),
        KeyPress("b", 0.1, 0.2),
    ]


def test_a_key_taped_down_does_not_hide_the_keys_after_it():
    heard = presses_of(("a", 1, 0), ("b", 1, 1), ("b", 0, 1.1), ("c", 1, 2.5), ("c", 0, 2.6))
    assert [press.key for press in heard] == ["a", "b", "c"]


def test_a_lost_release_does_not_silence_its_key():
    assert presses_of(("a", 1, 0), ("a", 1, 9), ("a", 0, 9.1))[-1] == KeyPress("a", 9, 9.1)


@pytest.mark.parametrize("name_of", [names.from_evdev, from_macos])
def test_each_listener_knows_exactly_the_keys_of_the_recordings(name_of):
    assert {name_of(code) for code in range(256)} == set(KEY_NAMES)


def test_the_linux_table_agrees_with_the_kernels_names():
    from evdev import ecodes

    kernel = {"period": "DOT", "quote": "APOSTROPHE", "escape": "ESC", "left_bracket": "LEFTBRACE"}
    kernel |= {"right_bracket": "RIGHTBRACE"} | {key: f"RIGHT{key.upper()}" for key in ("shift", "ctrl", "alt", "meta")}
    kernel |= {f"numpad_{digit}": f"KP{digit}" for digit in range(10)}
    for key in KEY_NAMES[1:]:
        assert names.from_evdev(ecodes.ecodes["KEY_" + kernel.get(key, key.upper().replace("_", ""))]) == key


def heard_on_x11(desktop, count, *xdotool, detail="press.up_s - press.down_s"):
    script = f"""
import queue
from typeguard_daemon.desktop.linux.keys import open_listener
from typeguard_daemon.channels.keys.presses import Presses
import subprocess, time
edges, presses, heard = queue.Queue(), Presses(), []
listener = open_listener(edges.put, False)
while edges.empty():
    subprocess.run(["xdotool", "key", "F1"])
subprocess.run(["xdotool", *{list(map(str, xdotool))}])
while len(heard) < {count}:
    heard += [press for press in presses.add(edges.get()) if press.key != "other"]
listener.close()
assert not listener.alive()
for press in heard:
    print(press.key, {detail})
"""
    return [line.split() for line in desktop.run(sys.executable, "-c", script).stdout.splitlines()]


@pytest.mark.parametrize("layout", [["us"], ["fr"], ["us", "dvorak"], ["ru"]])
def test_x11_gives_physical_keys_on_any_layout(bare_desktop, layout):
    bare_desktop.start_display()
    bare_desktop.run(needs.program("setxkbmap"), *layout)
    keys = ["q", "w", "a", "semicolon", "m", "1"]
    assert [key for key, _ in heard_on_x11(bare_desktop, 6, "key", *map(X_KEYCODE.get, keys))] == keys


def test_x11_drops_auto_repeat_and_pairs_a_release_whose_character_has_changed(bare_desktop):
    bare_desktop.start_display()
    shift, a, b = (X_KEYCODE[key] for key in ("shift", "a", "b"))
    actions = ("keydown", shift, "keydown", a, "keyup", shift, "sleep", 1.2, "keyup", a, "key", b)
    heard = heard_on_x11(bare_desktop, 3, *actions)
    assert [key for key, _ in heard] == ["shift", "a", "b"]
    assert float(heard[1][1]) >= 1.2


def test_x11_marks_shortcuts_by_the_real_modifiers_but_not_altgr_characters(bare_desktop):
    bare_desktop.start_display()
    bare_desktop.run(needs.program("setxkbmap"), "de", "-option", "ctrl:nocaps")
    caps_lock, right_alt, q = X_KEYCODE["caps_lock"], 108, X_KEYCODE["q"]
    actions = [step for held in (caps_lock, right_alt) for step in ("keydown", held, "key", q, "keyup", held)]
    heard = heard_on_x11(bare_desktop, 5, *actions, "key", q, detail="press.shortcut")
    assert [shortcut for key, shortcut in heard if key == "q"] == ["True", "False", "False"]


@pytest.mark.parametrize("our_lead_s", [0, 5000])
def test_x11_keys_that_are_heard_late_keep_their_times_on_any_server_clock(bare_desktop, our_lead_s):
    bare_desktop.start_display()
    script = f"""
import queue, subprocess, time
from types import SimpleNamespace
from typeguard_daemon.desktop.linux import keys_x11, x11_clock as x11
edges, lead_s = queue.Queue(), {our_lead_s}
x11.time = SimpleNamespace(monotonic=lambda: time.monotonic() + lead_s, sleep=time.sleep)
x11.system = SimpleNamespace(from_monotonic=lambda t: t)
listener = keys_x11.X11Listener(edges.put)
lead_s += 300  # As if each event had waited five minutes for this process.
while edges.empty():
    subprocess.run(["xdotool", "key", "F1"])
print(x11.time.monotonic() - edges.get().t)
listener.close()
"""
    assert 299 < float(bare_desktop.run(sys.executable, "-c", script).stdout) < 300 + PATIENCE_S


def test_wayland_is_not_mistaken_for_x11_and_evdev_is_opt_in(bare_desktop, monkeypatch):
    bare_desktop.env |= {"DISPLAY": ":9999", "WAYLAND_DISPLAY": "wayland-9999"}
    bare_desktop.enter(monkeypatch)
    with pytest.raises(TypeGuardError, match="config set evdev true"):
        open_listener(print, evdev=False)


def test_evdev_hears_every_keyboard_as_they_come_and_go(monkeypatch):
    import evdev

    from typeguard_daemon.desktop.linux import evdev_devices
    from typeguard_daemon.desktop.linux import keys_evdev as listening

    plugged = {}

    class Device(evdev.eventio.EventIO):
        """The library's own reader, on a pipe in place of the kernel's device."""

        def __init__(self, path):
            self.path, self.fd = path, plugged[path][0]

        def capabilities(self):
            return {evdev.ecodes.EV_KEY: [evdev.ecodes.BTN_LEFT] if self.path == "mouse" else range(100)}

        def read(self):
            if self.path not in plugged:
                raise OSError("No such device")
            return super().read()

        def close(self):
            os.close(self.fd)

    def press(path, code, *values):
        for value in values:
            os.write(plugged[path][1], struct.pack("llHHi", int(time.monotonic()), 0, evdev.ecodes.EV_KEY, code, value))

    monkeypatch.setattr(evdev, "list_devices", lambda: list(plugged))
    monkeypatch.setattr(evdev, "InputDevice", Device)
    monkeypatch.setattr(evdev_devices, "fcntl", SimpleNamespace(ioctl=lambda *_: 0))
    monkeypatch.setattr(evdev_devices, "RESCAN_S", 0.05)
    edges = queue.Queue()
    plugged["mouse"] = os.pipe()
    with pytest.raises(TypeGuardError, match="`input` group"):
        listening.EvdevListener(edges.put)
    plugged = {"laptop": os.pipe()}
    listener = listening.EvdevListener(edges.put)
    press("laptop", evdev.ecodes.KEY_Q, 1, 2, 2, 0)
    heard = [edges.get(timeout=PATIENCE_S) for _ in range(2)]
    os.close(plugged.pop("laptop")[1])
    wait_until(lambda: not listener.alive())
    plugged["usb"] = os.pipe()
    press("usb", evdev.ecodes.KEY_Z, 1)
    heard.append(edges.get(timeout=PATIENCE_S))
    listener.close()
    assert [(edge.key, edge.down) for edge in heard] == [("q", True), ("q", False), ("z", True)]


class Hardware:
    """A listener whose hearing the test controls."""

    def __init__(self):
        self.down, self.openings = False, 0

    def open(self, on_edge, evdev):
        self.hear, self.openings = on_edge, self.openings + 1
        return SimpleNamespace(alive=lambda: True, key_is_down=lambda: self.down, close=lambda: None)


def test_a_deaf_listener_is_noticed_and_reopened_but_a_quiet_or_held_key_is_not():
    hardware = Hardware()
    keyboard = Keyboard(lambda edge: None, hardware.open)

    def live_after_a_while():
        for second in range(10):
            keyboard.tend(second, evdev=False)
        return keyboard.live

    assert live_after_a_while()
    hardware.down = True
    hardware.hear(Edge(1, "shift", True, 0))
    assert live_after_a_while()
    hardware.hear(Edge(1, "shift", False, 0))
    assert not live_after_a_while()
    assert hardware.openings > 1
    hardware.down = False
    hardware.hear(Edge(2, "a", False, 0))
    assert live_after_a_while()


def test_quick_looks_at_one_press_are_no_sign_of_deafness():
    hardware = Hardware()
    keyboard = Keyboard(lambda edge: None, hardware.open)
    hardware.down = True
    for look in range(10):
        keyboard.tend(look / 100, evdev=False)
    assert (keyboard.live, hardware.openings) == (True, 1)


def test_a_change_of_the_evdev_setting_is_tried_at_once():
    hardware = Hardware()

    def open_on_wayland(on_edge, evdev):
        if not evdev:
            raise TypeGuardError("Wayland does not share keys", "Allow it", code="keys_not_shared")
        return hardware.open(on_edge, evdev)

    keyboard = Keyboard(lambda edge: None, open_on_wayland)
    keyboard.tend(0, evdev=False)
    keyboard.tend(0.1, evdev=True)
    assert keyboard.live


def test_an_empty_xauthority_file_puts_nothing_into_a_commands_json(bare_desktop):
    bare_desktop.start_display()
    Path(bare_desktop.env["HOME"], ".Xauthority").touch()
    script = """
from typeguard_daemon.desktop import idle, keys, pointer, session
from typeguard_daemon.desktop.linux.locking.x11_cover import X11Cover
keys.open_listener(print, False).close()
pointer.open_listener(False).close()
assert idle.monitor(session.connect())._active_on_x11() is not None
X11Cover().owner()
"""
    done = bare_desktop.run(sys.executable, "-c", script)
    assert (done.stdout, "no xauthority details" in done.stderr) == ("", True)
