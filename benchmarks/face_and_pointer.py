"""What the face and the pointer add to a daemon that judges keys: CPU for a glance and over an hour, and memory.

Linux only. It needs the programs that the tests need. DATA holds pointer-balabit and photos-faces.
"""

import asyncio
import importlib
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import typer
from Xlib import X
from Xlib.display import Display
from Xlib.ext import xtest

from typeguard_daemon.channels.pointer.channel import POINTER
from typeguard_daemon.channels.pointer.recording import Pointer, PointerEvent
from typeguard_daemon.channels.pointer.template import COMPLETE_STROKES
from typeguard_daemon.channels.scoring import Device
from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.linux.idle import IdleMonitor
from typeguard_daemon.desktop.linux.pointer_x11 import X11Pointer
from typeguard_daemon.desktop.pointing import MOVE_EVERY_S, Report
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.profile.making import face_from_files
from typeguard_daemon.runtime import face_camera
from typeguard_models.evaluation import pointer_locks
from typeguard_models.training.pointer_people import read_people, resampled

HOUR_S, FPS, TIMES = 3600, 30, 5
_BREAK_S = 90  # Long enough for a glance to see whether the owner has left.
_CURVE_AND_CLICK = "mousemove_relative 9 2\nsleep 0.1\nmousemove_relative 2 9\nclick 1\n"
_MOUSE = "Virtual core XTEST pointer"
Row = tuple[str, str]
Helper = Any  # The tests' helpers have no annotations, so they are imported by name.
rigs, sessions, scenery, typists = (
    importlib.import_module(f"tests.{name}") for name in ("service.rig", "desktop_session", "face.scenes", "typists")
)


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


class Laptop:
    """A private desktop and its owner's profile."""

    def __init__(self, data: Path) -> None:
        busiest = max((data / "pointer-balabit").iterdir(), key=_bytes_in)
        work = read_people([busiest])[0]
        stretches, recognisers = pointer_locks.stretches_of(work), Recognisers()
        setup, later = pointer_locks.self_enrolled(recognisers, stretches, COMPLETE_STROKES)
        self._mouse = replace(setup, devices={POINTER.name: Device(_MOUSE)}, own_model=recognisers[POINTER.name].model)
        self._photographs = data / "photos-faces"
        events, start_s = list[PointerEvent](), 0.0
        for stretch in later:
            if start_s < HOUR_S:
                events += resampled(stretch, MOVE_EVERY_S).shifted(start_s - stretch.t_s[0]).events()
                start_s = events[-1].t_s + _BREAK_S
        self.hour = Pointer.from_events(events)

    @contextmanager
    def desktop(self) -> Iterator[Helper]:
        with tempfile.TemporaryDirectory() as folder, closing(sessions.DesktopSession(Path(folder))) as desktop:
            desktop.start_display()
            self.scenes = scenery.Scenes(self._photographs, desktop.folder, FPS)
            yield desktop

    def enrol(self, desktop: Helper, with_both: bool) -> None:
        profile = rigs.profile_with((rigs.enrolled("keys"),))
        if with_both:
            face = face_from_files(self.scenes.enrolment, str(self.scenes.camera))
            profile = replace(profile, setups=(*profile.setups, self._mouse)).adding(face)
        ProfileFile(desktop.paths.profile).save(profile)
        desktop.set_policy("lock_on_leaving = true" if with_both else "pointer = false")

    @contextmanager
    def daemon(self, with_both: bool) -> Iterator[tuple[Helper, pytest.MonkeyPatch]]:
        """In this process, on a clock that can jump."""
        with self.desktop() as desktop, pytest.MonkeyPatch.context() as patch, closing(rigs.Rig(desktop, patch)) as rig:
            patch.setattr(face_camera, "LONGEST_GLANCE_S", sessions.PATIENCE_S)
            self.enrol(desktop, with_both)
            rig.start().stop_clock()
            yield rig, patch


def _hour(laptop: Laptop, with_both: bool) -> tuple[float, int]:
    """CPU seconds and glances. The X11 listener reads as many events as the recording has, and passes on its times."""
    with laptop.daemon(with_both) as (rig, patch), closing(Display()) as display:
        hour, due, read = laptop.hour.shifted(system.now()), list[Report](), X11Pointer.read
        glances, cpu_s = 0, 0.0

        def read_recorded(listener: X11Pointer) -> list[Report]:
            read(listener)
            return [Report(*due.pop(0)) for _ in range(len(due))]

        async def active(_monitor: object) -> bool:
            return bool(len(second))

        patch.setattr(X11Pointer, "read", read_recorded)
        patch.setattr(IdleMonitor, "active", active)
        for _ in range(HOUR_S):
            second = hour[slice(*np.searchsorted(hour.t_s, [system.now(), system.now() + 1]))]
            for event in second.events() if with_both else ():
                xtest.fake_input(display, X.MotionNotify, x=int(event.x) % 1000, y=int(event.y) % 700)
                due.append(Report(*event[:4], _MOUSE))
            display.sync()
            started_s = time.process_time()
            rig.skip(1)
            if rig.parts.policy.known.glance:
                glances += 1
                rig._runner.run(asyncio.wait([rig.parts.policy._glance]))
            cpu_s += time.process_time() - started_s
        assert rig.state == "protecting"
        return cpu_s, glances


def _glances(laptop: Laptop) -> Iterator[Row]:
    with laptop.daemon(with_both=True) as (rig, _):
        for scene in ("covered", "nobody", "owner", "stranger"):
            laptop.scenes.show(scene)
            times_s = []
            for _ in range(TIMES):
                started_s = time.process_time()
                rig._runner.run(rig.parts.daemon._face.glance(at_rest=False))
                times_s.append(time.process_time() - started_s)
            yield (
                f"A glance: {scene}",
                f"{1000 * statistics.median(times_s):.0f} ms, worst {1000 * max(times_s):.0f} ms",
            )


def _peak_mb(laptop: Laptop, with_both: bool) -> float:
    """Of a daemon in a process of its own, after typing, pointing and glances at a stranger."""
    with laptop.desktop() as desktop, pytest.MonkeyPatch.context() as patch:
        desktop.start_bus()
        desktop.start_keyring()
        desktop.enter(patch)
        laptop.enrol(desktop, with_both)
        laptop.scenes.show("stranger")
        desktop.typeguard("config", "set", "mode", "watch")  # The same work, and no lock can cut it short.
        desktop.start_daemon(state="watching", env={"TEST_BREAK_S": "1"})
        desktop.type(typists.typing_keys(rigs.OWNER, 20))
        for _ in range(3):
            time.sleep(8)
            desktop.run("xdotool", "-", input=_CURVE_AND_CLICK * 6)
        time.sleep(3)
        assert not with_both or desktop.ask("status")["face"]["verdict"] == "stranger"
        status = Path(f"/proc/{desktop.daemon.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def _measure(laptop: Laptop) -> Iterator[Row]:
    yield from _glances(laptop)
    (without_s, _), (with_s, glances) = (_hour(laptop, with_both) for with_both in (False, True))
    work = f"{(laptop.hour.t_s < HOUR_S).sum()} events and {glances} glances"
    yield f"An hour of {work}", f"{(with_s - without_s) / HOUR_S:.2%} of a core more"
    without_mb, with_mb = (_peak_mb(laptop, with_both) for with_both in (False, True))
    yield "Peak resident memory", f"{with_mb - without_mb:.0f} MB more than {without_mb:.0f} MB"


def main(data: Path) -> None:
    print("| Face and pointer | Measured |\n|---|---|")
    for name, value in _measure(Laptop(data)):
        print(f"| {name} | {value} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
