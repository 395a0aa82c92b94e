"""The one reader of CSV recordings, as people and spreadsheets save them."""

import csv
import itertools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.errors import TypeGuardError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_COMMA_NUMBER = re.compile(r"\D?\d+,\d+")
_MAYBE_THOUSANDS = re.compile(r"\D?[1-9]\d{0,2}[,.]\d{3}")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Table:
    """Cells by column name, with the line of the file that each row came from."""

    name: str
    columns: dict[str, list[str]]
    lines: list[int]

    def has(self, column: str) -> bool:
        """An optional column that was left blank counts as absent."""
        return any(self.columns.get(column, ()))

    def names(self, column: str) -> list[str]:
        plain = {cell: _name(cell) for cell in set(self.columns[column])}
        return [plain[cell] for cell in self.columns[column]]

    def numbers(self, column: str) -> Array:
        cells = list(zip(self.columns[column], self.lines, strict=True))
        values = np.array([self._number(column, *cell) for cell in cells])
        if (row := _first_thousands_point(self.columns[column], values)) is not None:
            raise self._not_a_number(column, *cells[row])
        return values

    @cached_property
    def _decimal_commas(self) -> bool:
        """Whether some cell, such as 0,125 or 12,5, shows that a comma cannot be a thousands separator."""
        cells = (cell for column in self.columns.values() for cell in column if "," in cell)
        return any(_COMMA_NUMBER.fullmatch(cell) and not _MAYBE_THOUSANDS.fullmatch(cell) for cell in cells)

    def _number(self, column: str, cell: str, line: int) -> float:
        try:
            value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = np.nan
        foreign_mark = "." if self._decimal_commas else ","
        if not abs(value) < 1e15 or (foreign_mark in cell and _MAYBE_THOUSANDS.fullmatch(cell)):
            raise self._not_a_number(column, cell, line)
        return value

    def _not_a_number(self, column: str, cell: str, line: int) -> TypeGuardError:
        return TypeGuardError(
            f"{self.name}, line {line}: {column} is {cell[:40]!r}",
            "Write a plain number, such as 1234.5, with no thousands separator",
        )


def _first_thousands_point(cells: list[str], values: Array) -> int | None:
    """The row of 1.109 in 950, 1.109, 1.310: every point could mark thousands, and a neighbour suggests so."""
    if not all(_MAYBE_THOUSANDS.fullmatch(cell) for cell in cells if "." in cell):
        return None
    for pair in itertools.pairwise(range(len(cells))):
        for pointed, whole in pair, pair[::-1]:
            if "." in cells[pointed] and "." not in cells[whole] and abs(values[whole]) > 30 * abs(values[pointed]):
                return pointed
    return None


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
        rows = [(start + reader.line_num, row) for row in reader if "".join(row).strip()]
    except (UnicodeDecodeError, csv.Error) as error:
        raise TypeGuardError(f"{path.name} is not UTF-8 CSV text", "Save it as CSV UTF-8") from error
    if rows and rows[-1][1][0].strip().lower() == "total":  # A spreadsheet's footer would pass for an unknown key.
        rows.pop()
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
        if any("\n" in row[at] for at in used if at < len(row)):  # Two lone quotes would swallow the rows between.
            raise TypeGuardError(f"{path.name}, line {line}: a cell spans several lines", "Remove the lone quote above")
        if len(row) > len(header) and "".join(row[len(header) :]).strip():
            raise TypeGuardError(f"{path.name}, line {line}: more cells than headers", "Write decimals with a point")
    return Table(path.name, columns, [line for line, _ in rows])


def _find_header(name: str, lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The first line of data, the separator and the column names."""
    for index, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            header = list(map(_name, cells))
            if set(required) <= set(header):
                return index + 1, separator, header
    raise TypeGuardError(f"{name} has no header with {', '.join(required)}", "Add that row above the data")
