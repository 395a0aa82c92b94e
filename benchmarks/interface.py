"""The wizard, the tray and the drawing check on a private X11 desktop: stalls, frame rate, CPU, start-up and memory.

Linux only. It needs the programs that the tests need, and an otherwise idle machine.
"""

import importlib
import os
import signal
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from subprocess import PIPE
from typing import Any

import pytest

from benchmarks.daemon import Desktop
from benchmarks.measuring import Row, cost, peak_mb
from typeguard_daemon.runtime.drawing_check import WINDOW
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.audit_entry import Entry
from typeguard_daemon.storage.event_codes import Code

_MEASURED_S, _STARTS, _LOGGED_LOCKS = 4, 3, 1000
_TYPEGUARD = (sys.executable, "-m", "typeguard_daemon")
_desk = importlib.import_module("tests.gui.desk")


def _probed(desktop: Desktop, log: Path, *arguments: object) -> Any:
    with log.open("w") as file:
        return desktop.spawn(sys.executable, "-m", "benchmarks.interface_probe", *arguments, stdout=file)


def _logged(log: Path, kind: str) -> list[tuple[float, float]]:
    lines = map(str.split, log.read_text().splitlines())
    return [(float(at), float(value)) for name, at, value in lines if name == kind]


def _longest_stall(log: Path) -> str:
    return f"{1000 * max((seconds for _, seconds in _logged(log, 'stall')), default=0):.0f} ms"


def _wizard(desktop: Desktop, video: Path) -> Iterator[Row]:
    log = desktop.folder / "wizard.log"
    wizard = _probed(desktop, log, "enroll", "--camera", video)
    importlib.import_module("tests.gui.walk").walk_to_camera(desktop)
    start = time.monotonic()
    share = cost(wizard.pid, _MEASURED_S).cpu_s
    frames = {t for at, t in _logged(log, "frame") if start <= at < start + _MEASURED_S}
    yield "Wizard: preview", f"{len(frames) / _MEASURED_S:.0f} fps, on {share:.0%} of a core"
    yield "Wizard: peak resident memory", peak_mb(wizard.pid)
    yield "Wizard: longest stall, up to its preview", _longest_stall(log)
    wizard.kill()
    _end_all(desktop)


def _tray(desktop: Desktop) -> Iterator[Row]:
    desktop.enrol()
    audit, log = AuditLog(desktop.paths.events), desktop.folder / "tray.log"
    for _ in range(_LOGGED_LOCKS):
        audit.add(Entry.now(Code.LOCK_TYPIST, "The typist's keys did not match the owner's", channel="keys"))
    desktop.start_daemon()
    tray = desktop.spawn(*desktop.command, "tray")
    window = _desk.until(lambda: desktop.window("TypeGuard"))
    time.sleep(1)
    yield "Tray: CPU with its window open", f"{cost(tray.pid, _MEASURED_S).cpu_s:.1%} of a core"
    desktop.xdotool("windowactivate", "--sync", window, "key", "alt+F4", "sleep", 1)
    yield "Tray: CPU with it closed", f"{cost(tray.pid, 2 * _MEASURED_S).cpu_s:.2%} of a core"
    yield "Tray: peak resident memory", peak_mb(tray.pid)
    tray.kill()
    tray.wait()
    tray = _probed(desktop, log, "tray")
    desktop.xdotool("windowactivate", "--sync", _desk.until(lambda: desktop.window("TypeGuard")))
    desktop.xdotool("key", "--delay", 400, *["ctrl+Tab"] * 8)
    tray.kill()
    yield f"Tray: longest stall, over every tab with {_LOGGED_LOCKS:,} locks logged", _longest_stall(log)


def _end_all(desktop: Desktop) -> None:
    for pid in desktop.launched():
        os.kill(pid, signal.SIGKILL)
    _desk.until(lambda: not desktop.launched())


def _starts(desktop: Desktop) -> Iterator[Row]:
    windows = {
        "Wizard": ("Set up TypeGuard", [*_TYPEGUARD, "enroll"]),
        "Tray": ("TypeGuard", [*_TYPEGUARD, "tray"]),
        "Drawing check": ("TypeGuard drawing check", [*WINDOW, "20"]),
    }
    for name, (title, command) in windows.items():
        times_s = []
        for _ in range(_STARTS):
            _desk.until(lambda title=title: not desktop.window(title))
            start = time.monotonic()
            process = desktop.spawn(*command, stdin=PIPE)
            _desk.until(partial(desktop.window, title))
            times_s.append(time.monotonic() - start)
            process.kill()
        yield f"{name}: from start to its window", f"{1000 * statistics.median(times_s):.0f} ms"


def rows(video: Path, folder: Path) -> Iterator[Row]:
    with pytest.MonkeyPatch.context() as patch:
        desktop = _desk.Desk(folder / "desk")
        try:
            desktop.furnish(patch)
            desktop.start_window_manager()
            desktop.start_tray_host()
            yield from chain(_wizard(desktop, video), _tray(desktop), _starts(desktop))
        finally:
            desktop.close()
