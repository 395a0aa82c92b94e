"""The real daemon on a private X11 desktop, with every channel on: what each of its states costs, and its answers.

Linux only. It needs the programs that the tests need.
"""

import importlib
import statistics
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from subprocess import PIPE
from typing import Any

import numpy as np

from benchmarks.chain import enrolment
from benchmarks.daemon_probe import IDLE_AFTER_S
from benchmarks.footage import Webcam, write_jpegs
from benchmarks.measuring import Cost, Row, cost, median_ms, peak_mb
from typeguard_daemon.channels.hands.pace import Pace
from typeguard_daemon.channels.keys.recording import Keys, write_keys
from typeguard_daemon.channels.pointer.recording import read_pointer
from typeguard_daemon.gui.connection import IDLE_MS
from typeguard_daemon.runtime.ticker import IDLE_TICK_S
from typeguard_daemon.service.client import Client
from typeguard_models.simulator.prose import prose
from typeguard_models.simulator.typist import typist

TYPEGUARD = (sys.executable, "-m", "typeguard_daemon")
type Desktop = Any  # The tests' helpers have no annotations, so they are imported by name.
HEADER = ("State", "CPU, of one core", "Wake-ups a second", "Bytes written a second")
_OWNER, _TIMES = 7, 5
_NO_HANDS_S, _TYPING_S, _POINTING_S, _GLANCE_S = 13, 75, 6, 3
_MOUSE_STEP_S = 0.008


class State(StrEnum):
    FULL = "Typing, at full rate"
    TRUSTING = "Typing, eased off"
    WATCHING = "A pause while eased off, with the hands moving"
    READY = "A pause at other times, with the hands moving"
    AWAY = "A pause with no hands in view"
    POINTING = "Using the pointer, with the camera closed"
    AWAKE = "Up to 30 s after the last input"
    IDLE_WITH_TRAY = "Idle, answering the tray"
    IDLE = "Idle"


def _keys(count: int) -> Keys:
    rng = np.random.default_rng(count)
    return typist(_OWNER).type(prose(rng, count), rng)


def _pointer_script(data: Path) -> str:
    """The first stretch of Balabit with no pause over 2 s, filled in to a mouse's 125 reports a second."""
    pointer = read_pointer(min((data / "pointer-balabit").glob("*/*.pointer.csv")))
    starts = np.r_[0, np.flatnonzero(np.diff(pointer.t_s) > 2) + 1].tolist()
    first, end = next((a, b) for a, b in pairwise(starts) if pointer.t_s[b - 1] - pointer.t_s[a] > _POINTING_S + 2)
    pointer = pointer[first:end]
    times = pointer.t_s[0] + np.arange(0, _POINTING_S + 2, _MOUSE_STEP_S)
    places = np.column_stack([np.interp(times, pointer.t_s, axis) for axis in pointer.xy.T / 2]).astype(int)
    moves = (f"mousemove {x} {y} " * (at == 0 or [x, y] != places[at - 1].tolist()) for at, (x, y) in enumerate(places))
    return "".join(f"{move}sleep {_MOUSE_STEP_S}\n" for move in moves)


class Bench:
    """Call its methods in the order in which they stand, and `close` at the end."""

    def __init__(self, webcam: Webcam, data: Path, folder: Path) -> None:
        self._data, self._webcam, self._folder = data, webcam, folder
        desktop = importlib.import_module("tests.desktop_session").DesktopSession(folder / "desktop")
        self._desktop: Desktop = desktop
        self.close = desktop.close
        self.costs: dict[State, Cost] = {}
        self.glance_cpu_s, self._pace = 0.0, ""

    def start(self) -> None:
        desktop, folder = self._desktop, self._folder
        desktop.start_display()
        desktop.start_bus()
        desktop.start_keyring()
        self._saver = importlib.import_module("tests.desktop.stand_ins").ScreenSaver(
            desktop, "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver"
        )
        faces = importlib.import_module("tests.face.scenes").Scenes(self._data / "photos-faces", folder)
        write_keys(keys := folder / "typing.keys.csv", _keys(1200))
        desktop.typeguard("enroll", "--from", enrolment(self._webcam, folder), keys, *faces.enrolment)
        desktop.typeguard("config", "set", "face_camera", faces.camera)
        video = write_jpegs(
            folder / "day.avi", chain(self._webcam.no_hands(_NO_HANDS_S), self._webcam.typing(_TYPING_S))
        )
        desktop.command = (sys.executable, "-m", "benchmarks.daemon_probe")
        # No lock must cut a measurement short, and the camera is released with no proof.
        desktop.env |= {"PROBE_FOLDER": str(folder), "TEST_LIMIT": "1000", "TEST_AS_ROOT": "1"}
        desktop.daemon = desktop.spawn(*desktop.command, "run", "--camera", video, stdout=PIPE)
        threading.Thread(target=self._follow_pace, args=(desktop.daemon.stdout,), daemon=True).start()
        desktop.wait_for("protecting")

    def states(self) -> Iterator[Row]:
        for state, seconds in self._enter_each_state():
            spent = self.costs[state] = cost(self._desktop.daemon.pid, seconds)
            yield state, f"{spent.cpu_s:.2%}", f"{spent.wake_ups:.1f}", f"{spent.written_bytes:.0f}"

    def _enter_each_state(self) -> Iterator[tuple[State, float]]:
        desktop = self._desktop
        desktop.wait_for(condition=lambda status: status["channels"]["hands"]["fps"])
        desktop.run("xdotool", "key", "Left")  # Until a key is heard, a video is followed at full rate.
        self._wait_for(Pace.READY)
        time.sleep(_GLANCE_S)
        yield State.AWAY, 4
        desktop.wait_for(condition=lambda status: status["channels"]["hands"]["hands_seen"])
        yield State.READY, 4
        typing = desktop.start_typing(_keys(1000))
        time.sleep(3)
        yield State.FULL, 12
        self._wait_for(Pace.TRUSTING)
        yield State.TRUSTING, 8
        desktop.stop_typing(typing)
        self._wait_for(Pace.WATCHING)
        yield State.WATCHING, 4
        desktop.ask("camera.release")
        (script := self._folder / "pointing.xdotool").write_text(_pointer_script(self._data))
        pointing = desktop.spawn("xdotool", script)
        time.sleep(2)
        yield State.POINTING, _POINTING_S
        pointing.kill()
        time.sleep(1)
        yield State.AWAKE, 5
        time.sleep(IDLE_AFTER_S + 1)
        yield State.IDLE, IDLE_TICK_S
        tray = threading.Thread(target=self._ask_as_the_tray)
        tray.start()
        yield State.IDLE_WITH_TRAY, IDLE_TICK_S
        tray.join()
        desktop.run("xdotool", "mousemove", 5, 5)  # Input after a break brings a glance at the face.
        self.glance_cpu_s = _GLANCE_S * cost(desktop.daemon.pid, _GLANCE_S).cpu_s

    def _follow_pace(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._pace = line.strip()

    def _wait_for(self, pace: Pace) -> None:
        importlib.import_module("tests.waiting").wait_until(lambda: self._pace == pace.name, pace.name)

    def _ask_as_the_tray(self) -> None:
        with Client(self._desktop.paths) as client:
            for _ in range(round(1000 * IDLE_TICK_S / IDLE_MS)):
                client.ask("status")
                time.sleep(IDLE_MS / 1000)

    def measures(self) -> Iterator[Row]:
        desktop = self._desktop
        yield "CPU for a glance at the face", f"{self.glance_cpu_s:.2f} s"
        yield "Peak resident memory", peak_mb(desktop.daemon.pid)
        yield from self._lock_calls()
        with Client(desktop.paths) as client:
            for request in ("status", "events", "settings.list", "profile.show"):
                yield f"Socket: `{request}`", f"{median_ms(partial(client.ask, request), _TIMES):.1f} ms"
        for words in ("--help", "status", "config list"):
            yield f"`typeguard {words}`", f"{median_ms(partial(desktop.run, *TYPEGUARD, *words.split()), 3):.0f} ms"
        yield "Peak resident memory with keys and pointer alone", self._memory_with_no_camera()

    def _lock_calls(self) -> Iterator[Row]:
        """Until the locker has the call. Every decision to lock takes the path of this one."""
        desktop, saver, delays_ms = self._desktop, self._saver, []
        for _ in range(_TIMES):
            desktop.ask("lock")
            delays_ms.append(1000 * (saver.called_at - float((self._folder / "decided at").read_text())))
            saver.unlock()
            desktop.wait_for("protecting")
        yield "From the decision to the lock call on D-Bus", f"{statistics.median(delays_ms):.1f} ms"

    def _memory_with_no_camera(self) -> str:
        desktop = self._desktop
        desktop.ask("stop")
        desktop.daemon.wait()
        desktop.typeguard("profile", "delete")
        desktop.typeguard("enroll", "--from", self._folder / "typing.keys.csv")
        desktop.start_daemon()
        pointing = desktop.spawn("xdotool", self._folder / "pointing.xdotool")
        desktop.type(_keys(40)[:40])
        pointing.wait()
        return peak_mb(desktop.daemon.pid)
