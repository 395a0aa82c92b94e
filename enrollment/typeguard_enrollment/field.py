"""A box that text can only be typed into."""

from collections import deque

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from typeguard_daemon.gui.widgets import restyle

_BREAK_MS = 2000
_RECENT_KEYS = 40


class TypingField(QPlainTextEdit):
    entered = Signal()
    pasted = Signal()
    focus_changed = Signal()

    def __init__(self, name: str, lines: int) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False)
        self.presses = 0
        self._gaps_ms: deque[int] = deque(maxlen=_RECENT_KEYS)
        self._pressed_ms: int | None = None
        self.setAccessibleName(name)
        self.setPlaceholderText("Type here")
        self.setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setInputMethodHints(Qt.InputMethodHint.ImhSensitiveData | Qt.InputMethodHint.ImhNoPredictiveText)
        restyle(self, scale=1.2)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 14)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    @property
    def characters(self) -> int:
        return len(self.toPlainText())

    @property
    def flow(self) -> float | None:
        """The share of recent keys that followed the last without a break."""
        return sum(gap < _BREAK_MS for gap in self._gaps_ms) / len(self._gaps_ms) if self._gaps_ms else None

    def start_afresh(self) -> None:
        self.presses, self._pressed_ms = 0, None
        self.clear()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.pasted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in {Qt.Key.Key_Return, Qt.Key.Key_Enter}:
            self.entered.emit()
            return
        if event.text() and not event.isAutoRepeat():
            if self._pressed_ms is not None:
                self._gaps_ms.append(event.timestamp() - self._pressed_ms)
            self._pressed_ms = event.timestamp()
            self.presses += 1
        super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_changed.emit()
