"""Runs `typeguard` as the interface's tests do, and prints a line for each stall and each camera frame painted."""

import runpy
import time
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from typeguard_daemon.gui import application
from typeguard_enrollment.preview import Preview

_BEAT_MS = 5


def _start_with_pulse(*arguments: str, start: Any = application.start) -> QApplication:
    qt: QApplication = start(*arguments)
    last: float | None = None

    def beat() -> None:
        nonlocal last
        now = time.monotonic()
        if last and now - last > 2 * _BEAT_MS / 1000:
            print("stall", now, now - last, flush=True)
        last = now

    pulse = QTimer(qt, interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(beat)
    pulse.start()
    return qt


def _paint_and_tell(preview: Preview, event: object, paint: Any = Preview.paintEvent) -> None:
    paint(preview, event)
    if preview.picture:
        print("frame", time.monotonic(), preview.picture.t, flush=True)


if __name__ == "__main__":
    application.start = _start_with_pulse  # type: ignore[assignment]
    Preview.paintEvent = _paint_and_tell  # type: ignore[method-assign, assignment]
    runpy.run_module("tests.gui.launch")
