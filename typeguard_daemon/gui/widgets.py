"""Small parts that every window uses. Text is always plain, because names come from users and devices."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAction, QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui import icons, wording
from typeguard_daemon.gui.icons import Tone

Remedy = tuple[str, Callable[[], object]]
"""A button's label, and what it does."""
STRETCH = None
_SCREEN_SHARE = 0.9
_LAID_OUT_MS = 30
_SMALLEST_LINE = 16  # Pixels. Margins and pictures do not shrink with a smaller font.


def text(words: str = "", *, bold: bool = False, scale: float = 1, wrap: bool = True) -> QLabel:
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setText(words)
    restyle(label, bold=bold, scale=scale)
    return label


def restyle(widget: QWidget, *, bold: bool = False, scale: float = 1) -> None:
    font = widget.font()
    font.setBold(bold)
    font.setPointSizeF(font.pointSizeF() * scale)
    widget.setFont(font)


def caption(words: str, field: QWidget) -> QLabel:
    """A label that names a field, also for screen readers."""
    label = text(words, wrap=False)
    label.setBuddy(field)
    field.setAccessibleName(words.replace("&", ""))
    return label


def button(label: str, on_click: Callable[[], object]) -> QPushButton:
    made = QPushButton(label)
    made.clicked.connect(lambda: on_click())
    return made


class ActionButton(QPushButton):
    """Follows a menu's action, and hides while that is not on offer."""

    def __init__(self, action: QAction, parent: QWidget) -> None:
        super().__init__(parent)
        self._action = action
        self.clicked.connect(action.trigger)
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setText(self._action.text())
        self.setVisible(self._action.isVisible())


def row(*parts: QWidget | QLayout | None, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: QWidget | QLayout | None, spacing: int = 12) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def _filled(layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def scrolling(content: QWidget) -> QScrollArea:
    """So that a window still fits a small screen at a large scale."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setAccessibleName("Scrolling page")
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    # Tab stops here only while something is out of sight, so that the arrow keys can bring it into view.
    area.verticalScrollBar().rangeChanged.connect(
        lambda _, hidden: area.setFocusPolicy(Qt.FocusPolicy.TabFocus if hidden else Qt.FocusPolicy.NoFocus)
    )
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area


def fit_to_screen(window: QWidget, lines_wide: int, lines_high: int) -> None:
    """Sized in lines of text, so that it follows the desktop's font."""
    wanted = QSize(lines_wide, lines_high) * max(window.fontMetrics().height(), _SMALLEST_LINE)
    window.resize(wanted.boundedTo(window.screen().availableSize() * _SCREEN_SHARE))


def tinted(colour: QColor | str, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint


class Meter(QProgressBar):
    """A bar that says its level in words as well as by length and colour."""

    def __init__(self) -> None:
        super().__init__(format="Not rated yet", value=0)

    def show_share(self, share: float, tone: Tone, words: str) -> None:
        palette = self.palette()
        for role in (QPalette.ColorRole.Highlight, QPalette.ColorRole.Accent):
            palette.setColor(role, tone.value)
        self.setPalette(palette)
        self.setFormat(words)
        self.setValue(round(100 * share))


class Finding(QWidget):
    """A mark, a few words, and perhaps a button that puts it right."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.tone: Tone | None = None
        self._remedy: Remedy | None = None
        self._mark, self._title, self._words = QLabel(), text(title, bold=True), text()
        self._button = button("", lambda: self._remedy and self._remedy[1]())
        words = column(self._title, self._words, spacing=2)
        marked = row(self._mark, words, spacing=10)
        marked.setAlignment(self._mark, Qt.AlignmentFlag.AlignTop)
        marked.setStretchFactor(words, 1)
        self._layout = row(marked, self._button, spacing=10)
        self._layout.setStretchFactor(marked, 1)
        self._layout.setAlignment(marked, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(self._layout)
        self._title.setVisible(bool(title))
        self._button.hide()

    @property
    def words(self) -> str:
        return self._words.text()

    def say(self, tone: Tone, words: str, remedy: Remedy | None = None) -> None:
        if tone is not self.tone:
            self._mark.setPixmap(icons.of_tone(tone).pixmap(QSize(18, 18), self.devicePixelRatioF()))
        self.tone, self._remedy = tone, remedy
        self._words.setText(words)
        self._button.setText(remedy[0] if remedy else "")
        self._button.setVisible(remedy is not None)
        self.update()


class Notice(Finding):
    """A finding on a tinted card, which takes no room until it has something to say."""

    def __init__(self) -> None:
        super().__init__()
        self._layout.setContentsMargins(12, 10, 12, 10)
        self.hide()

    def say(self, tone: Tone, words: str, remedy: Remedy | None = None) -> None:
        if tone is not self.tone:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))
            if tone in {Tone.WARNING, Tone.BAD}:
                QTimer.singleShot(_LAID_OUT_MS, self, self._scroll_into_view)
        super().say(tone, words, remedy)
        self.show()

    def _scroll_into_view(self) -> None:
        for area in self.window().findChildren(QScrollArea):
            if self.isVisible() and area.isAncestorOf(self):
                area.ensureWidgetVisible(self, 0, 0)

    def report(self, error: TypeGuardError) -> None:
        self.say(Tone.WARNING, wording.explained(error))

    def clear(self) -> None:
        self.tone = None
        self._words.clear()
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tinted((self.tone or Tone.QUIET).value, 0.15))
            painter.drawRoundedRect(QRectF(self.rect()), 6, 6)
