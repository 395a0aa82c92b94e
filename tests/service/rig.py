"""The real daemon in the test's own process, on a clock that can jump. Only keyboard and webcam are stand-ins."""

import asyncio
import os
import time
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np

from tests.desktop.stand_ins import ScreenSaver
from tests.desktop_session import PATIENCE_S
from tests.typists import sitting, typing_hands, typing_keys
from typeguard_daemon.camera.picture import scene_of
from typeguard_daemon.channels.hands import camera_thread as camera
from typeguard_daemon.channels.keys.recording import KEY_CODE
from typeguard_daemon.channels.scoring import Device
from typeguard_daemon.checks.drawing.examples import received
from typeguard_daemon.desktop import screen, session, system
from typeguard_daemon.desktop.linux import cameras
from typeguard_daemon.desktop.posix import policy_file, process
from typeguard_daemon.desktop.presses import Edge
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import replay
from typeguard_daemon.engine.setups import Setup
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.profile.model import Profile
from typeguard_daemon.runtime import drawing_check as check
from typeguard_daemon.runtime.assembly import assemble
from typeguard_daemon.runtime.profile_holder import OPENING
from typeguard_daemon.service import server
from typeguard_models.simulator.render import render

OWNER = 1
WEBCAM = "usb-Desk_Cam-video-index0"
recognisers = cache(Recognisers)
_VideoCapture = cv2.VideoCapture


@cache
def enrolled(*channels, with_view=False):
    view = scene_of(pictures()) if with_view else None
    recordings = {"keys": lambda: typing_keys(OWNER, 1500), "hands": lambda: typing_hands(OWNER, 30)}
    sentences = tuple(recordings[channel]() for channel in channels)
    return Setup(
        "desk",
        recognisers().enrol(sentences),
        sentences=sentences,
        devices={"hands": Device(WEBCAM, view)} if "hands" in channels else {},
    )


def profile_with(setups, **fields):
    return Profile(recognisers().models({channel for setup in setups for channel in setup.enrolled}), setups, **fields)


def store_profile(desktop, *channels, drawing=()):
    profile = profile_with((enrolled(*channels),), drawing=tuple(map(received, drawing)))
    ProfileFile(desktop.paths.profile).save(profile)


@cache
def stranger():
    """The seed of a typist who is plainly not the owner. How well the model tells people apart is tested elsewhere."""
    engine = Engine(recognisers(), [enrolled("keys")], LIMITS["balanced"])
    return max(range(2, 10), key=lambda seed: sum(j.lock for j in replay(engine, typing_keys(seed, 500))))


def strangers_keys(count=1000, take=0):
    return typing_keys(stranger(), count, take)


@cache
def pictures():
    return list(render(sitting(OWNER, 1)))


class Webcam:
    """/sys, /dev and cv2.VideoCapture for one camera, which has an infrared twin."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.opened, self.holders, self.busy, self.filter = folder, [], 0, False, None
        monkeypatch.setattr(cameras, "DEVICES", folder / "dev")
        monkeypatch.setattr(cameras, "SYSFS", folder / "sys")
        monkeypatch.setattr(cv2, "VideoCapture", self._open)
        (folder / "dev/v4l/by-id").mkdir(parents=True)
        self._node(0, "Integrated IR Camera", 0)
        self.plug(2)

    def _node(self, number, label, index):
        node = self.folder / f"sys/video{number}"
        node.mkdir(parents=True, exist_ok=True)
        (node / "name").write_text(f"{label}\n")
        (node / "index").write_text(f"{index}\n")

    def plug(self, number):
        self.number = number
        (self.folder / "dev/v4l/by-id" / WEBCAM).symlink_to(f"../../video{number}")
        self._node(number, "Desk Cam", 0)
        self._node(number + 1, "Desk Cam", 1)

    def unplug(self):
        (self.folder / f"sys/video{self.number}/index").unlink()
        (self.folder / "dev/v4l/by-id" / WEBCAM).unlink()
        self.number = None

    def _open(self, number, *options):
        if isinstance(number, str):
            return _VideoCapture(number, *options)
        if self.busy or number != self.number:
            return SimpleNamespace(isOpened=lambda: False)
        self.opened.append(number)
        self.holders += 1
        rng, shown = np.random.default_rng(0), pictures()

        def grab():
            time.sleep(0.1)
            return number == self.number

        def retrieve():
            image = cv2.add(shown[int(time.monotonic() * 10) % len(shown)], (int(rng.integers(4)),) * 3)
            return True, self.filter(image) if self.filter else image

        def release():
            self.holders -= 1

        return SimpleNamespace(
            isOpened=lambda: True,
            getBackendName=lambda: "V4L2",
            get=lambda _: 0,
            set=lambda *_: True,
            grab=grab,
            retrieve=retrieve,
            release=release,
        )


class Rig:
    def __init__(self, desktop, monkeypatch):
        desktop.start_bus()
        desktop.start_keyring()
        desktop.enter(monkeypatch)
        self.desktop, self.parts, self.keys_work = desktop, None, True
        self.saver = ScreenSaver(desktop, "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver")
        self.webcam = Webcam(desktop.folder, monkeypatch)
        self.caller = server.Caller(root=False)
        self._runner, self._skipped_s, self._clock = asyncio.Runner(), 0.0, system.now
        monkeypatch.setattr(system, "now", lambda: self._clock() + self._skipped_s)
        monkeypatch.setattr(process, "ROOT", -1)
        monkeypatch.setattr(policy_file, "PATH", desktop.policy)
        monkeypatch.setattr(policy_file, "OWNER", os.getuid())
        monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", PATIENCE_S)
        monkeypatch.setattr(camera, "RETRY_S", 0.1)
        monkeypatch.setattr(check, "OPENS_WITHIN_S", PATIENCE_S)
        monkeypatch.setattr(check, "LASTS_S", PATIENCE_S)

    def enrol(self, *channels, drawing=()):
        store_profile(self.desktop, *channels, drawing=drawing)
        return self

    def stored(self):
        return ProfileFile(self.desktop.paths.profile).load()

    def start(self, state="protecting"):
        async def create():
            self._link = session.connect()
            self.parts = assemble(self.desktop.paths, self._link, None)
            self.parts.sensors["keys"]._keyboard._open = self._open_keyboard
            await self.parts.lifecycle.start()

        self.stop()
        self._runner.run(create())
        self.wait(lambda: self.state == state and self.parts.profiles.problem is not OPENING)
        return self

    def listen(self):
        """Opens the socket. Its clients are answered during `wait`."""
        self._runner.run(self.parts.server.keep_listening())

    def stop(self):
        if self.parts:
            self.parts.server.close()
            self.parts.sensors.close()
            self._runner.run(self._link.close())

    def close(self):
        self.stop()
        self._runner.close()

    def _open_keyboard(self, on_edge, evdev):
        if not self.keys_work:
            raise TypeGuardError("No keyboard", "Plug one in", code="no_readable_keyboard")
        self._hear = on_edge
        return SimpleNamespace(alive=lambda: self.keys_work, key_is_down=lambda: False, close=lambda: None)

    @property
    def state(self):
        return self.parts.policy.state

    @property
    def status(self):
        return self.parts.status()

    def ask(self, request, **arguments):
        return self._runner.run(self.parts.router.answer(self.caller, request, arguments))

    def wait(self, condition=lambda: True):
        async def ticking():
            async with asyncio.timeout(PATIENCE_S):
                while True:
                    await self.parts.daemon.refresh()
                    await asyncio.sleep(0)
                    if self.parts.policy.locking:
                        await self.parts.policy.locking
                    if condition():
                        return
                    await asyncio.sleep(0.02)

        self._runner.run(ticking())

    def tick(self):
        """As the running daemon does once a second, with its reminders and chores."""
        self._runner.run(self.parts.lifecycle._tick())
        self.wait()

    def stop_clock(self):
        """From now on, time passes only by skipping and typing."""
        stopped_at = self._clock()
        self._clock = lambda: stopped_at

    def skip(self, seconds):
        self._skipped_s += seconds
        self.wait()

    def unlock(self):
        self.wait(lambda: self.saver.active)
        self.saver.unlock()
        self.wait(lambda: self.state != "locked")

    def prove(self):
        self.ask("lock")
        self.unlock()

    def press_arrow(self):
        for down in (True, False):
            self._hear(Edge(KEY_CODE["left"], "left", down, system.now()))

    def type(self, keys, late_s=0.0, stop_at_doubt=True, tick_s=2, at_lock=None):
        """Presses keys with no waiting: the clock jumps from each to the next. Without `at_lock`, a lock ends it."""
        edges = sorted((t, down, p.key) for p in keys.presses() for t, down in ((p.down_s, True), (p.up_s, False)))
        shift_s, left = system.now() - edges[0][0], iter(edges)

        async def typing():
            ticked = system.now()
            for t, down, key in left:
                stamp = t + shift_s
                self._skipped_s += max(0, stamp + late_s - system.now())
                self._hear(Edge(KEY_CODE[key], key, down, stamp))
                await asyncio.sleep(0)
                await asyncio.sleep(0)
                await self.parts.policy.attempt_ended()
                if self.saver.active or (stop_at_doubt and self.parts.policy.known.check):
                    return True
                if stamp - ticked > tick_s:
                    ticked = stamp
                    await self.parts.daemon.refresh()
            return False

        while self._runner.run(typing()) and at_lock:
            at_lock()
        self.wait()
