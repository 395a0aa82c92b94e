"""Confidence over the last minute."""

import time
from collections import deque

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from typeguard_daemon.gui.icons import Tone, pen
from typeguard_daemon.gui.widgets import tinted

SPAN_S = 60
_REDRAW_MS = 250
_LOCK_LABEL = "Would lock here"


class ConfidencePlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._changes: deque[tuple[float, float | None]] = deque()
        self.locks_at: list[float] = []
        self._redraw = QTimer(self, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self.update)
        self.setMinimumHeight(110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.add(None)

    @property
    def confidence(self) -> float | None:
        return self._changes[-1][1]

    def add(self, confidence: float | None) -> None:
        """None while nothing is judged."""
        now = time.monotonic()
        if not self._changes or confidence != self.confidence:
            self._changes.append((now, confidence))
            self.setAccessibleName(self._headline())
        while len(self._changes) > 1 and self._changes[1][0] < now - SPAN_S:
            self._changes.popleft()

    def mark_lock(self) -> None:
        """Trust is restored at once after a lock, so between two polls the line would never be seen to reach zero."""
        self.add(0.0)
        self.locks_at.append(time.monotonic())

    def clear(self) -> None:
        self.locks_at.clear()
        self._changes.clear()
        self.add(None)

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._redraw.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, line = self.palette().text().color(), self.fontMetrics().height()
        card = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        inside = card.adjusted(12, 8, -12, -6)
        area = inside.adjusted(0, line + 8, 0, -line - 4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(tinted(ink, 0.2))
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(card, 6, 6)
            painter.setPen(ink)
            painter.drawText(inside, Qt.AlignmentFlag.AlignTop, self._headline())
            painter.setPen(tinted(ink, 0.7))
            painter.drawText(inside, Qt.AlignmentFlag.AlignBottom, "A minute ago")
            painter.drawText(area.adjusted(0, 0, 0, -3), Qt.AlignmentFlag.AlignBottom, "Locks at the red line")
            painter.drawText(inside, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, "Now")
            for run in self._runs(area):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(tinted(Tone.INFO.value, 0.15))
                painter.drawPolygon([QPointF(run[0].x(), area.bottom()), *run, QPointF(run[-1].x(), area.bottom())])
                painter.setPen(pen(Tone.INFO.value, 2))
                painter.drawPolyline(run)
            painter.setPen(pen(Tone.BAD.value, 1))
            painter.drawLine(area.bottomLeft(), area.bottomRight())
            self._draw_locks(painter, area)

    def _draw_locks(self, painter: QPainter, area: QRectF) -> None:
        ages = [age for t in self.locks_at if (age := time.monotonic() - t) < SPAN_S]
        places = [area.right() - age / SPAN_S * area.width() for age in ages]
        painter.setPen(pen(Tone.BAD.value, 2))
        painter.setBrush(tinted(Tone.BAD.value, 1))
        for x in places:
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
            painter.drawEllipse(QPointF(x, area.bottom()), 4, 4)
        if places:  # Above the line, where it hides nothing. A label for each would overlap.
            label = QRectF(area.left(), 8, places[0] - area.left(), area.top() - 8)
            if label.width() > self.fontMetrics().horizontalAdvance(f"{self._headline()}   {_LOCK_LABEL}"):
                painter.drawText(label, Qt.AlignmentFlag.AlignRight, _LOCK_LABEL)

    def _headline(self) -> str:
        known = self.confidence is not None
        return f"Confidence that it is you: {self.confidence:.0%}" if known else "Waiting for typing"

    def _runs(self, area: QRectF) -> list[list[QPointF]]:
        """One line for each unbroken stretch of judging."""
        now = time.monotonic()
        runs: list[list[QPointF]] = [[]]
        ends = [*(t for t, _ in self._changes), now][1:]
        for (start, confidence), end in zip(self._changes, ends, strict=True):
            if confidence is None:
                runs.append([])
                continue
            y = area.bottom() - confidence * area.height()
            runs[-1] += [QPointF(area.right() - min(1, (now - t) / SPAN_S) * area.width(), y) for t in (start, end)]
        return [run for run in runs if run]
