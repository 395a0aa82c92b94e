"""Key presses over time, and their `.keys.csv` file."""

import csv
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.recordings.table import read_table

KEY_NAMES = (
    "other",
    *string.ascii_lowercase,
    *string.digits,
    *("space", "backspace", "enter", "tab", "shift", "caps_lock", "ctrl", "alt", "meta", "escape", "delete"),
    *("period", "comma", "minus", "equal", "semicolon", "quote", "slash", "backslash", "grave"),
    *("left_bracket", "right_bracket", "left", "right", "up", "down", "home", "end", "page_up", "page_down"),
)
"""Physical keys by their US-layout names. Weights and profiles use the positions, so only append."""
KEY_CODE = {name: code for code, name in enumerate(KEY_NAMES)}


@dataclass(frozen=True)
class KeyPress:
    """One press of the physical key named `key`, in seconds."""

    key: str
    down_s: float
    up_s: float


@dataclass(frozen=True)
class Keys:
    """Presses in order of `down_s`: `code` (N) indexes KEY_NAMES; `down_s` and `up_s` (N) are seconds."""

    code: Array
    down_s: Array
    up_s: Array

    @classmethod
    def in_order(cls, names: Iterable[str], down_s: Array, up_s: Array) -> Self:
        code = np.array([KEY_CODE.get(name, 0) for name in names], np.int64)
        order = np.argsort(down_s, kind="stable")
        return cls(code[order], down_s[order], up_s[order])

    @classmethod
    def from_presses(cls, presses: Iterable[KeyPress]) -> Self:
        held = list(presses)
        down_s, up_s = np.array([(press.down_s, press.up_s) for press in held], np.float64).reshape(-1, 2).T
        return cls.in_order((press.key for press in held), down_s, up_s)

    def presses(self) -> Iterator[KeyPress]:
        return map(KeyPress, (KEY_NAMES[code] for code in self.code), self.down_s.tolist(), self.up_s.tolist())

    def __len__(self) -> int:
        return len(self.code)

    def __getitem__(self, rows: slice | Array) -> Self:
        return type(self)(self.code[rows], self.down_s[rows], self.up_s[rows])


def read_keys(path: Path) -> Keys:
    table = read_table(path, required=("key", "down_ms", "up_ms"), most_mib=32)
    return Keys.in_order(table.names("key"), table.numbers("down_ms") / 1000, table.numbers("up_ms") / 1000)


def write_keys(path: Path, keys: Keys) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["key", "down_ms", "up_ms"])
        writer.writerows((p.key, f"{p.down_s * 1000:.1f}", f"{p.up_s * 1000:.1f}") for p in keys.presses())
