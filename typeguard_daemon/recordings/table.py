"""The one reader of CSV recordings, as people and spreadsheets save them."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recordings import numbers

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Table:
    """Cells by column name, with the line of the file that each row came from."""

    name: str
    columns: dict[str, list[str]]
    lines: list[int]
    separator: str

    def has(self, column: str) -> bool:
        """An optional column that was left blank counts as absent."""
        return any(self.columns.get(column, ()))

    def names(self, column: str) -> list[str]:
        plain = {cell: _name(cell) for cell in set(self.columns[column])}
        return [plain[cell] for cell in self.columns[column]]

    def numbers(self, column: str) -> Array:
        return np.array([self._number(column, row, cell) for row, cell in enumerate(self._plain[column])])

    @cached_property
    def _plain(self) -> dict[str, list[str]]:
        return {
            name: [numbers.plain(cell.removesuffix("ms").rstrip() if _is_time(name) else cell) for cell in cells]
            for name, cells in self.columns.items()
        }

    @cached_property
    def _decimal_mark(self) -> str | None:
        return numbers.decimal_mark(self._plain.values(), self.separator)

    def _number(self, column: str, row: int, cell: str) -> float:
        mark = numbers.lone_mark(cell)
        if mark and not self._decimal_mark:
            raise TypeGuardError(
                f"{self._cell_at(column, row)}, which could mean decimals or thousands",
                "Save it with commas between cells, decimal points and no thousands separator",
            )
        value = numbers.value(cell, is_decimal=mark is not None and mark == self._decimal_mark)
        if not abs(value) < 1e15:
            raise TypeGuardError(self._cell_at(column, row), "Write a number such as 1234.5 there, or remove the row")
        return value

    def _cell_at(self, column: str, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}: {column} is {self.columns[column][row][:40]!r}"


def _is_time(column: str) -> bool:
    return column.endswith("_ms")


def _name(cell: str) -> str:
    """`Down (ms)` becomes down_ms, and `Caps Lock` becomes caps_lock."""
    return "_".join(_WORD.findall(unicodedata.normalize("NFKC", cell).lower()))


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = (), most_mib: int = 8) -> Table:
    if path.stat().st_size > most_mib * 2**20:
        raise TypeGuardError(f"{path.name} is larger than {most_mib} MiB", "Split it into shorter recordings")
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = file.readlines()
        start, separator, header = _find_header(path.name, lines, required)
        reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=False)
        rows = [(start + reader.line_num, row) for row in reader if "".join(row).strip().strip("`")]
    except (UnicodeDecodeError, csv.Error) as error:
        raise TypeGuardError(f"{path.name} is not UTF-8 CSV text", "Save it as CSV UTF-8") from error
    if rows and rows[-1][1][0].strip().lower() == "total":  # A spreadsheet's footer would pass for an unknown key.
        rows.pop()
    if rows and any(_is_time(name) and _name(cell) == "ms" for name, cell in zip(header, rows[0][1], strict=False)):
        rows.pop(0)  # A row of units.
    if not rows:
        raise TypeGuardError(f"{path.name} has no rows under its header", "Record it again")
    columns = {}
    for name in (*required, *optional):
        if header.count(name) > 1:
            raise TypeGuardError(f"{path.name} has two columns named {name}", "Remove or rename one")
        if name in header:
            at = header.index(name)
            columns[name] = [row[at].strip() if at < len(row) else "" for _, row in rows]
    used = [header.index(name) for name in columns]
    for line, row in rows:
        # Two lone quotes would swallow the rows between.
        if any("\n" in row[at] and separator in row[at] for at in used if at < len(row)):
            raise TypeGuardError(f"{path.name}, line {line}: a cell spans several lines", "Remove the lone quote above")
        if len(row) > len(header) and "".join(row[len(header) :]).strip():
            raise TypeGuardError(f"{path.name}, line {line}: more cells than headers", "Write decimals with a point")
    return Table(path.name, columns, [line for line, _ in rows], separator)


def _find_header(name: str, lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The first line of data, the separator and the column names."""
    for index, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            header = list(map(_name, cells))
            if set(required) <= set(header):
                return index + 1, separator, header
    raise TypeGuardError(f"{name} has no header with {', '.join(required)}", "Add that row above the data")
