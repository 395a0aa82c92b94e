"""Cuts pointer events into strokes, and leaves out those that a program made.

A stroke is all that happens between two changes of a button, or until the pointer rests. So a click is a stroke from
down to up with little or no movement, a drag is one with more, and a burst of scrolling is one too.

Times are rounded to ticks, and only the last position in a tick is kept. That hides how often a device reports.
"""

import math
from dataclasses import dataclass, field

from typeguard_daemon.channels.pointer.recording import Pointer, PointerEvent

TICK_S = 0.032
REST = "rest"
SCROLL = "scroll"
_BUTTONS = frozenset({"left_down", "left_up", "right_down", "right_up"})
_NOTCHES = {"scroll_up": -1, "scroll_down": 1}
_REST_TICKS = 14
_LONGEST_TICKS = 94
_LONGEST_WAIT_TICKS = 94  # A button pressed later than this has nothing to do with the movement before it.
_MOST_IN_PLACE = 4  # A double click has four strokes. More clicks on one spot say little of the person.
_LEAST_BOW = 0.003  # As a share of the stroke's length. A hand cannot draw a straighter line.


@dataclass(slots=True)
class Stroke:
    began: str
    """A button's event, REST or SCROLL."""
    start: int
    """The tick at which the previous stroke ended."""
    origin: complex
    ticks: list[int] = field(default_factory=list)
    points: list[complex] = field(default_factory=list)
    """x + iy at each of `ticks`. When scrolling, the notches turned within each."""
    ended: str = REST
    """A button's event, or REST."""
    end: int = 0


class StrokeCutter:
    """Takes events in time order. No threshold is in pixels, so the size of the screen plays no part."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._first_s = self._latest_s = math.inf
        self._position: complex | None = None
        self._stroke = Stroke(REST, -_LONGEST_WAIT_TICKS, 0j)
        self._in_place = _MOST_IN_PLACE

    def feed(self, event: PointerEvent) -> Stroke | None:
        """The stroke that this event shows to be over, if any."""
        t_s, name, x, y, _ = event
        if not math.isfinite(t_s + x + y):
            return None
        if t_s < self._latest_s - 1:  # The first event, or another clock.
            self.reset()
            self._first_s = self._latest_s = t_s
        if t_s > self._latest_s:
            self._latest_s = t_s
        tick = round((self._latest_s - self._first_s) / TICK_S)
        if name == "move":
            return self._move(tick, complex(x, y))
        if name in _NOTCHES:
            return self._scroll(tick, _NOTCHES[name])
        return self._button(tick, name) if name in _BUTTONS else None

    def finish(self) -> Stroke | None:
        """The stroke under way, when no more events will come."""
        return self._cut(REST)

    def span_s(self, stroke: Stroke) -> tuple[float, float]:
        """The start and end of the stroke that was just returned. The wait before it is left out."""
        first = stroke.ticks[0] if stroke.ticks else stroke.end
        return self._first_s + first * TICK_S, self._first_s + stroke.end * TICK_S

    def _move(self, tick: int, position: complex) -> Stroke | None:
        if position == self._position:
            return None
        stroke, done = self._stroke, None
        if self._position is None:
            stroke.origin = stroke.origin if stroke.began == SCROLL else position
        elif stroke.began == SCROLL and tick - stroke.ticks[-1] < _REST_TICKS:
            pass  # Turning the wheel shakes the mouse.
        elif stroke.ticks and stroke.ticks[-1] == tick:
            stroke.points[-1] = position
        else:
            done = self._cut(REST) if _is_over(stroke, tick) else None
            self._stroke.ticks.append(tick)
            self._stroke.points.append(position)
        self._position = position
        return done

    def _scroll(self, tick: int, notch: int) -> Stroke | None:
        done = self._cut(SCROLL) if self._stroke.began != SCROLL or _is_over(self._stroke, tick) else None
        stroke = self._stroke
        if stroke.ticks and stroke.ticks[-1] == tick:
            stroke.points[-1] += notch
        else:
            stroke.ticks.append(tick)
            stroke.points.append(notch)
        return done

    def _button(self, tick: int, name: str) -> Stroke | None:
        stroke = self._stroke
        if stroke.began != SCROLL and tick - (stroke.ticks[-1] if stroke.ticks else stroke.start) < _LONGEST_WAIT_TICKS:
            stroke.ended, stroke.end = name, tick
        done = self._cut(name)
        self._stroke.start = tick
        return done

    def _cut(self, began: str) -> Stroke | None:
        stroke = self._stroke
        if stroke.ended == REST:
            stroke.end = stroke.ticks[-1] if stroke.ticks else stroke.start
        self._stroke = Stroke(began, stroke.end, self._position or 0j)
        if stroke.began != SCROLL and _is_drawn_by_hand(stroke):
            self._in_place = 0
            return stroke
        if stroke.began != SCROLL and stroke.ended == REST:
            return None
        self._in_place += 1
        return stroke if self._in_place <= _MOST_IN_PLACE else None


def strokes_of(pointer: Pointer) -> list[Stroke]:
    cutter = StrokeCutter()
    strokes = [stroke for stroke in map(cutter.feed, pointer.events()) if stroke]
    return [*strokes, last] if (last := cutter.finish()) else strokes


def has_strokes(pointer: Pointer) -> bool:
    cutter = StrokeCutter()
    return any(map(cutter.feed, pointer.events())) or cutter.finish() is not None


def _is_over(stroke: Stroke, tick: int) -> bool:
    return bool(stroke.ticks) and (tick - stroke.ticks[-1] >= _REST_TICKS or tick - stroke.ticks[0] >= _LONGEST_TICKS)


def _is_drawn_by_hand(stroke: Stroke) -> bool:
    """Programs and jigglers make the pointer jump, or move it along a line."""
    offsets = [point - stroke.origin for point in stroke.points]
    farthest = max(offsets, key=abs, default=0j)
    return bool(farthest) and any(abs((offset / farthest).imag) > _LEAST_BOW for offset in offsets)
