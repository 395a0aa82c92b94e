"""Key presses over time, and their `.keys.csv` file."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.keys.names import KEY_CODE as KEY_CODE
from typeguard_daemon.channels.keys.names import KEY_NAMES as KEY_NAMES
from typeguard_daemon.channels.keys.names import key_named
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recordings import units
from typeguard_daemon.recordings.table import Table, read_table

_NUMERIC_CODE = re.compile(r"\W*(?:0x[0-9a-f]+|\d+(?:\.0)?)\W*", re.IGNORECASE)
_MOST_CODES, _MOST_UNKNOWN = 0.05, 0.25  # As shares of a file's rows.
_FEWEST_TO_REFUSE = 3


@dataclass(frozen=True)
class KeyPress:
    """One press of the physical key named `key`, in seconds."""

    key: str
    down_s: float
    up_s: float
    shortcut: bool | None = None
    """Whether Ctrl, Alt or Meta was in force, whichever key gave it. None where the system does not say."""

    @property
    def t(self) -> float:
        return self.down_s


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
        return map(
            KeyPress, (KEY_NAMES[code] for code in self.code), self.down_s.tolist(), self.up_s.tolist(), strict=True
        )

    @property
    def span_s(self) -> tuple[float, float]:
        return float(self.down_s[0]), float(self.down_s[-1])

    def shifted(self, by_s: float) -> Self:
        return type(self)(self.code, self.down_s + by_s, self.up_s + by_s)

    def __len__(self) -> int:
        return len(self.code)

    def __getitem__(self, rows: slice | Array) -> Self:
        return type(self)(self.code[rows], self.down_s[rows], self.up_s[rows])


def read_keys(path: Path) -> Keys:
    table = read_table(path, required=("key", "down_ms", "up_ms"), most_mib=32, text="key")
    down_s, up_s = table.numbers("down_ms") / 1000, table.numbers("up_ms") / 1000
    units.check_press_times(path.name, down_s, up_s)
    return Keys.in_order(_names(table), down_s, up_s)


def _names(table: Table) -> list[str]:
    """A few unknown keys count as `other`. Many would make the typist look like somebody else."""
    cells = table.columns["key"]
    known = {cell: key_named(cell) for cell in set(cells)}
    unknown = [row for row, cell in enumerate(cells) if known[cell] is None]
    codes = [row for row in unknown if _NUMERIC_CODE.fullmatch(cells[row])]
    for rows, most, cause in (
        (codes, _MOST_CODES, "numeric key codes, which differ between systems"),
        (unknown, _MOST_UNKNOWN, "unknown key names"),
    ):
        if len(rows) >= _FEWEST_TO_REFUSE and len(rows) > most * len(cells):
            raise TypeGuardError(
                f"{table.cell_at('key', rows[0])}, and {len(rows)} of {len(cells)} rows have {cause}",
                "Name each key as on the US layout, such as a, space or KeyA, or as other",
                code="bad_recording",
            )
    return [known[cell] or "other" for cell in cells]


def write_keys(path: Path, keys: Keys) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["key", "down_ms", "up_ms"])
        writer.writerows((p.key, f"{p.down_s * 1000:.1f}", f"{p.up_s * 1000:.1f}") for p in keys.presses())
