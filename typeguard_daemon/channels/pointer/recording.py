"""Pointer events over time, and their `.pointer.csv` file."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.recordings import units
from typeguard_daemon.recordings.table import read_table

EVENT_NAMES = ("move", "left_down", "left_up", "right_down", "right_up", "scroll_up", "scroll_down")
_EVENT_CODE = {name: code for code, name in enumerate(EVENT_NAMES)}
_COLUMNS = ("t_ms", "event", "x", "y")
_PAUSE_S = 0.5


class PointerEvent(NamedTuple):
    """`name` is one of EVENT_NAMES. The position is in pixels, y down, from any origin.

    A tuple, because a mouse can report a thousand times a second and a frozen dataclass is slower to make.
    """

    t_s: float
    name: str
    x: float
    y: float
    device: str = ""
    """It is empty for an event from a file."""

    @property
    def t(self) -> float:
        return self.t_s


@dataclass(frozen=True)
class Pointer:
    """Events in order of `t_s` (N) seconds: `code` (N) indexes EVENT_NAMES, and `xy` (N, 2) is in pixels."""

    t_s: Array
    code: Array
    xy: Array

    @classmethod
    def in_order(cls, t_s: Array, names: Iterable[str], xy: Array) -> Self:
        code = np.array([_EVENT_CODE[name] for name in names], np.int8)
        return cls(t_s, code, xy)[np.argsort(t_s, kind="stable")]

    @classmethod
    def from_events(cls, events: Iterable[PointerEvent]) -> Self:
        known = [event for event in events if event.name in _EVENT_CODE]
        numbers = np.array([(event.t_s, event.x, event.y) for event in known], np.float64).reshape(-1, 3)
        return cls.in_order(numbers[:, 0], (event.name for event in known), numbers[:, 1:])

    def events(self) -> Iterator[PointerEvent]:
        names = map(EVENT_NAMES.__getitem__, self.code.tolist())
        return map(PointerEvent, self.t_s.tolist(), names, *self.xy.T.tolist(), strict=True)

    @property
    def span_s(self) -> tuple[float, float]:
        """With no events, it ends before it begins."""
        return float(self.t_s.min(initial=np.inf)), float(self.t_s.max(initial=-np.inf))

    def shifted(self, by_s: float) -> Self:
        return replace(self, t_s=self.t_s + by_s)

    def __len__(self) -> int:
        return len(self.code)

    def __getitem__(self, rows: slice | Array) -> Self:
        return type(self)(self.t_s[rows], self.code[rows], self.xy[rows])


def _event_name(cell: str) -> str:
    """Case, spaces and punctuation play no part, so `Left-Down` is `left_down`."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", cell).lower()))


def read_pointer(path: Path) -> Pointer:
    """Rows of other events are ignored, whatever their cells hold."""
    table = read_table(path, required=_COLUMNS, most_mib=32, text="event")
    spelt = {cell: _event_name(cell) for cell in set(table.columns["event"])}
    is_known = [spelt[cell] in _EVENT_CODE for cell in table.columns["event"]]
    columns = {name: list(compress(cells, is_known)) for name, cells in table.columns.items()}
    table = replace(table, columns=columns, lines=list(compress(table.lines, is_known)))
    xy = np.stack([table.numbers("x"), table.numbers("y")], axis=1)
    pointer = Pointer.in_order(table.numbers("t_ms") / 1000, (spelt[cell] for cell in columns["event"]), xy)
    steps_s = np.diff(pointer.t_s)
    units.check_pen_times(path.name, pointer.t_s, steps_s[steps_s < _PAUSE_S])
    return pointer


def write_pointer(path: Path, pointer: Pointer) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        writer.writerows((f"{t_s * 1000:.1f}", name, f"{x:.2f}", f"{y:.2f}") for t_s, name, x, y, _ in pointer.events())
