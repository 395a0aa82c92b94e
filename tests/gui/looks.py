"""What must hold for every page and state. With TYPEGUARD_SCREENSHOTS set to a folder, each is also pictured there."""

import os
import re
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QColor, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QScrollArea, QWidget

from tests.gui.desk import until
from typeguard_daemon.gui.confirmation import Confirmation

SCREENSHOTS = os.environ.get("TYPEGUARD_SCREENSHOTS")
SMALLEST = QSize(614, 345)
"""A window on 1366x768 at 200%."""


def shown(window, kind):
    return [widget for widget in window.findChildren(kind) if widget.isVisible() and widget.window() is window.window()]


def words(window):
    return " ".join(label.text() for label in shown(window, QLabel))


def says(window, phrase):
    try:
        until(lambda: phrase in words(window), repr(phrase))
    except AssertionError as error:
        raise AssertionError(f"{error}; it says {words(window)!r}") from None


def click(window, label):
    def found():
        buttons = shown(window, QAbstractButton)
        return next((one for one in buttons if one.text().replace("&", "") == label and one.isEnabled()), None)

    until(found, f"the button {label!r}").click()


def question():
    boxes = (box for box in QApplication.topLevelWidgets() if isinstance(box, Confirmation) and box.isVisible())
    return next(boxes, None)


def unlock_and_answer(desk, change, answer):
    desk.unlock()
    box = until(question, "the question")
    assert change in words(box)
    window = box.parent()
    click(box, answer)
    window.activateWindow()  # As a window manager would.


def _settle():
    for _ in range(5):  # Nested layouts take a round each.
        QApplication.processEvents()


def _dark():
    palette = QPalette(QColor("#3c3c3c"), QColor("#323232"))
    palette.setColor(QPalette.ColorRole.Base, QColor("#232323"))
    palette.setColor(QPalette.ColorRole.AlternateBase, QColor("#2b2b2b"))
    palette.setColor(QPalette.ColorRole.Highlight, QColor("#308cc6"))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor("#909090"))
    return palette


def _picture(window, name):
    _settle()
    if SCREENSHOTS:
        window.grab().save(str(Path(SCREENSHOTS, f"{name}.png")))


def examine(window, name):
    _picture(window, f"light-{name}")
    controls = [w for w in shown(window, QWidget) if w.isEnabled() and w.focusPolicy() & Qt.FocusPolicy.TabFocus]
    for widget in controls:
        assert QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name), f"{widget} has no name"
    buttons = [button for button in shown(window, QAbstractButton) if button.isEnabled()]
    assert all(button in controls or button.autoExclusive() or button.group() for button in buttons)
    labelled = [*buttons, *(label for label in shown(window, QLabel) if label.buddy())]
    mnemonics = Counter(key.lower() for widget in labelled for key in re.findall(r"&(\w)", widget.text()))
    assert max(mnemonics.values(), default=1) == 1, mnemonics
    assert all(label.textFormat() is Qt.TextFormat.PlainText for label in shown(window, QLabel) if label.text())
    assert "`" not in words(window) and not re.search("typeguard (?!doctor)", words(window))

    size, areas = window.size(), shown(window, QScrollArea)
    assert size.width() <= 1366 and size.height() <= 700
    assert not any(area.horizontalScrollBar().maximum() or area.verticalScrollBar().maximum() for area in areas)
    window.resize(SMALLEST)
    _picture(window, f"small-{name}")
    assert window.width() <= 683 and window.height() <= 360
    for area in areas:
        assert not area.horizontalScrollBar().maximum()
        assert bool(area.verticalScrollBar().maximum()) == (area.focusPolicy() is Qt.FocusPolicy.TabFocus)
    window.resize(size)
    if SCREENSHOTS:
        QApplication.setPalette(_dark())
        _picture(window, f"dark-{name}")
        QApplication.setPalette(QPalette())
    _settle()
