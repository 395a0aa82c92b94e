"""The drawing check's window. It holds no template: the daemon runs it, reads what it prints, and decides.

It prints an empty line once it is on screen, then the drawing as one line of JSON. Its argument is the seconds allowed.
"""

import json
import sys
import time

from PySide6.QtCore import QSocketNotifier, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar

from typeguard_daemon.gui import application
from typeguard_daemon.gui.pad import Pad
from typeguard_daemon.gui.widgets import STRETCH, button, column, row, text


class Check(QDialog):
    def __init__(self, seconds: float) -> None:
        super().__init__(None, Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle("TypeGuard drawing check")
        self.pad = Pad()
        self._ends_at = time.monotonic() + seconds
        self._time_left = QProgressBar(maximum=round(seconds * 1000), textVisible=False)
        self._time_left.setAccessibleName("Time left")
        self._time_left.setFixedHeight(6)
        self._done = button("Done", self.accept)
        self._done.setDefault(True)
        others = button("&Lock now", self.reject), button("&Clear", self.pad.clear)
        for other in others:
            other.setAutoDefault(False)  # Or after a click on Clear, Enter would wipe the next drawing too.
        buttons = row(others[0], STRETCH, others[1], self._done)
        words = text("Stop typing and make your drawing, or the screen will lock.")
        heading = column(text("Is that still you?", bold=True, scale=1.4), words, spacing=2)
        self.setLayout(column(heading, self.pad, self._time_left, buttons, spacing=8))
        self.setContentsMargins(16, 12, 16, 12)
        self.setMinimumSize(self.sizeHint())  # GNOME on Wayland shrinks a window whose size is fixed.
        self.setFocus()  # The person may still be typing, and those keys must not press a button.
        clock = QTimer(self, interval=100)
        clock.timeout.connect(self._follow)
        clock.start()
        self.pad.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self._time_left.setValue(max(0, round((self._ends_at - time.monotonic()) * 1000)))
        self._done.setEnabled(not self.pad.empty)


def main() -> None:
    application.start()
    check = Check(float(sys.argv[1]))
    # The daemon writes nothing, so input means that it has gone.
    QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Type.Read, check).activated.connect(check.reject)
    QTimer.singleShot(0, lambda: print(flush=True))
    if check.exec():
        print(json.dumps(check.pad.strokes()), flush=True)


if __name__ == "__main__":
    main()
