"""Drawings as a hand makes them on the pad: lists of strokes, each of (seconds, x, y)."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from tests.drawing.sketches import traces

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def doodle(design, attempt, reach=90):
    """Within `reach` pixels of (0, 0), and two seconds long."""
    strokes = [stroke[::2] - [0, 300, 300] for stroke in traces(design, attempt)]
    scale = reach / max(np.abs(stroke[:, 1:]).max() for stroke in strokes)
    return [(stroke * [0.7, scale, scale]).tolist() for stroke in strokes]


def line(attempt):
    return [[(step / 50, 8 * step - 80, attempt + step / 9) for step in range(20)]]


def draw(pad, strokes):
    def send(kind, t, x, y):
        at = QPointF(pad.rect().center()) + QPointF(x, y)
        moved, released = kind is QEvent.Type.MouseMove, kind is QEvent.Type.MouseButtonRelease
        buttons = NONE if moved else LEFT, NONE if released else LEFT
        event = QMouseEvent(kind, at, pad.mapToGlobal(at), *buttons, Qt.KeyboardModifier.NoModifier)
        event.setTimestamp(5000 + round(t * 1000))
        QApplication.sendEvent(pad, event)

    for first, *rest in strokes:
        send(QEvent.Type.MouseButtonPress, *first)
        for point in rest:
            send(QEvent.Type.MouseMove, *point)
        send(QEvent.Type.MouseButtonRelease, *[first, *rest][-1])
