"""Icons drawn on a 24-unit square. Each has its own outline, and a colour that shows on light and dark panels."""

from enum import Enum
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from typeguard_daemon.service.protocol import State

Points = list[tuple[float, float]]
_SIZES = (16, 22, 24, 32, 48, 64, 128)
_TICK: list[Points] = [[(8, 12), (11, 15), (16.5, 8.5)]]
_CROSS: list[Points] = [[(8.5, 8.5), (15.5, 15.5)], [(15.5, 8.5), (8.5, 15.5)]]
_VIOLET = "#8f6fdc"


class Tone(Enum):
    GOOD = "#26964f"
    INFO = "#3584e4"
    WARNING = "#c97a00"
    BAD = "#e0443e"
    QUIET = "#80868e"


def _polygon(*points: tuple[float, float]) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*point) for point in points]))
    path.closeSubpath()
    return path


def _disc(radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(12, 12), radius, radius)
    return path


def _slab(x: float, y: float, width: float, height: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(x, y, width, height, 1, 1)
    return path


def _shield() -> QPainterPath:
    path = QPainterPath(QPointF(12, 2))
    path.quadTo(16, 4.5, 20.5, 4.5)
    path.cubicTo(21, 14, 18, 19, 12, 22)
    path.cubicTo(6, 19, 3, 14, 3.5, 4.5)
    path.quadTo(8, 4.5, 12, 2)
    return path


def _eye() -> QPainterPath:
    path = QPainterPath(QPointF(1.5, 12))
    path.quadTo(12, -0.5, 22.5, 12)
    path.quadTo(12, 24.5, 1.5, 12)
    return path


def _shackle() -> QPainterPath:
    path = QPainterPath(QPointF(8, 11))
    path.arcTo(8, 2.5, 8, 8, 180, -180)
    path.lineTo(16, 11)
    return path


def pen(colour: QColor | str, width: float) -> QPen:
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def _icon(
    colour: str,
    solid: QPainterPath | None = None,
    marks: list[Points] | None = None,
    hollow: QPainterPath | None = None,
    hole: QPainterPath | None = None,
) -> QIcon:
    icon = QIcon()
    for size in _SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(size / 24, size / 24)
            painter.strokePath(solid or QPainterPath(), pen(colour, 2))
            painter.fillPath(solid or QPainterPath(), QColor(colour))
            painter.strokePath(hollow or QPainterPath(), pen(colour, 2.2))
            painter.setPen(pen("white", 2.3))
            painter.drawPath(hole or QPainterPath())
            for mark in marks or []:
                painter.drawPolyline([QPointF(*point) for point in mark])
        icon.addPixmap(pixmap)
    return icon


@cache
def of_tone(tone: Tone) -> QIcon:
    match tone:
        case Tone.GOOD:
            return _icon(tone.value, _disc(9.5), _TICK)
        case Tone.INFO:
            return _icon(tone.value, _disc(9.5), [[(12, 7.2), (12, 7.4)], [(12, 11.5), (12, 17)]])
        case Tone.WARNING:
            marks: list[Points] = [[(12, 9), (12, 13.5)], [(12, 17.3), (12, 17.5)]]
            return _icon(tone.value, _polygon((12, 3), (22, 20.5), (2, 20.5)), marks)
        case Tone.BAD:
            octagon = _polygon((8, 2), (16, 2), (22, 8), (22, 16), (16, 22), (8, 22), (2, 16), (2, 8))
            return _icon(tone.value, octagon, _CROSS)
        case Tone.QUIET:
            return _icon(tone.value, _disc(3.5))  # A ring would look like a radio button.


@cache
def of_step() -> QIcon:
    """The wizard's present step."""
    return _icon(Tone.INFO.value, _disc(3), hollow=_disc(8.5))


@cache
def of_state(state: State | None) -> QIcon:
    """None stands for a daemon that is not running."""
    match state:
        case State.PROTECTING:
            return _icon(Tone.GOOD.value, _shield(), _TICK)
        case State.WATCHING:
            return _icon(Tone.INFO.value, _eye(), hole=_disc(3.2))
        case State.IMPAIRED:
            return of_tone(Tone.WARNING)
        case State.LOCKED:
            return _icon(_VIOLET, _slab(5, 11, 14, 10.5), [[(12, 14.5), (12, 18)]], _shackle())
        case State.PAUSED:
            return _icon(Tone.QUIET.value, _slab(6, 4, 3, 16).united(_slab(15, 4, 3, 16)))
        case State.OFF:
            return _icon(Tone.QUIET.value, hollow=_shield())
        case None:
            return of_tone(Tone.BAD)
