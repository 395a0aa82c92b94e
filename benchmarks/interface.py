"""The wizard, the tray and the drawing check on a private X11 desktop: stalls, frame rate, CPU, start-up and memory.

Linux only. It needs the programs that the tests need, and an otherwise idle machine.
"""

import importlib
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from subprocess import PIPE
from typing import Any

import pytest
import typer

from benchmarks.daemon import Desktop, Row, _core_share, _peak_mb
from benchmarks.tracker import rendered
from typeguard_daemon.runtime.drawing_check import WINDOW
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.audit_entry import Entry
from typeguard_daemon.storage.event_codes import Code

FPS, PREVIEW_S, STARTS, LOGGED_LOCKS = 30, 10, 5, 1000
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


def _wizard(desktop: Desktop) -> Iterator[Row]:
    video, log = rendered(desktop.folder / "hands.avi", 7, 30, FPS), desktop.folder / "wizard.log"
    wizard, rows = _probed(desktop, log, "enroll", "--camera", video), []

    def watch_the_preview() -> None:
        start = time.monotonic()
        share = _core_share(wizard.pid, partial(time.sleep, PREVIEW_S))
        frames = {t for at, t in _logged(log, "frame") if start <= at < start + PREVIEW_S}
        rows.append(("Wizard: preview", f"{len(frames) / PREVIEW_S:.1f} fps of {FPS}, on {share:.0%} of a core"))
        rows.append(("Wizard: peak resident memory, with the preview", _peak_mb(wizard.pid)))

    importlib.import_module("tests.gui.walk").walk_through(desktop, watch_the_preview)
    wizard.wait()
    yield from rows
    yield "Wizard: longest stall, first page to last", _longest_stall(log)


def _tray(desktop: Desktop, seconds: float) -> Iterator[Row]:
    (pid,) = _desk.until(lambda: [pid for pid, words in desktop.launched().items() if words[0] == "tray"])
    time.sleep(5)  # Its start is not idleness.
    yield "Tray: CPU while idle", f"{_core_share(pid, partial(time.sleep, seconds)):.2%} of a core"
    desktop.typeguard("tray")
    _desk.until(lambda: desktop.window("TypeGuard"))
    yield "Tray: CPU with its window open", f"{_core_share(pid, partial(time.sleep, 10)):.1%} of a core"
    yield "Tray: peak resident memory", _peak_mb(pid)
    desktop.run("kill", pid)
    _desk.until(lambda: pid not in desktop.launched())

    audit, log = AuditLog(desktop.paths.events), desktop.folder / "tray.log"
    for _ in range(LOGGED_LOCKS):
        audit.add(Entry.now(Code.LOCK_TYPIST, "The typist's keys did not match the owner's", channel="keys"))
    tray = _probed(desktop, log, "tray")
    desktop.xdotool("windowactivate", "--sync", _desk.until(lambda: desktop.window("TypeGuard")))
    desktop.xdotool("key", "--delay", 500, *["ctrl+Tab"] * 8, "alt+p", "Down", "Return", "sleep", 1)
    tray.kill()
    yield f"Tray: longest stall, over every tab with {LOGGED_LOCKS} locks logged", _longest_stall(log)


def _starts(desktop: Desktop) -> Iterator[Row]:
    windows = {
        "Wizard": ("Set up TypeGuard", [*_TYPEGUARD, "enroll"]),
        "Tray": ("TypeGuard", [*_TYPEGUARD, "tray"]),
        "Drawing check": ("TypeGuard drawing check", [*WINDOW, "20"]),
    }
    for name, (title, command) in windows.items():
        times_s = []
        for _ in range(STARTS):
            _desk.until(lambda title=title: not desktop.window(title))
            start = time.monotonic()
            process = desktop.spawn(*command, stdin=PIPE)
            _desk.until(partial(desktop.window, title))
            times_s.append(time.monotonic() - start)
            memory = _peak_mb(process.pid)
            process.kill()
        yield f"{name}: from start to its window", f"{1000 * statistics.median(times_s):.0f} ms, at {memory}"


def main(idle_seconds: float = 60) -> None:
    print("| Interface | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        desktop = _desk.Desk(Path(folder))
        try:
            desktop.furnish(patch)
            desktop.start_window_manager()
            desktop.start_tray_host()
            for rows in (_wizard(desktop), _tray(desktop, idle_seconds), _starts(desktop)):
                for name, value in rows:
                    print(f"| {name} | {value} |", flush=True)
        finally:
            desktop.close()


if __name__ == "__main__":
    typer.run(main)
