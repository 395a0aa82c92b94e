"""Tables of measured shares, printed as Markdown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True)
class Report:
    """`measured` shares from 0 to 1 and `published` percentages, both by row and column."""

    title: str
    measured: Mapping[tuple[str, str], float]
    published: Mapping[tuple[str, str], float] = field(default_factory=dict)

    @classmethod
    def of_rows(cls, title: str, rows: Mapping[str, Mapping[str, float]]) -> Self:
        return cls(title, {(row, column): share for row, cells in rows.items() for column, share in cells.items()})

    def __str__(self) -> str:
        rows, columns = (list(dict.fromkeys(names)) for names in zip(*self.measured, strict=True))
        grid = [["", *columns], *([row, *(self._cell(row, column) for column in columns)] for row in rows)]
        widths = [max(map(len, cells)) for cells in zip(*grid, strict=True)]
        grid.insert(1, ["-" * width for width in widths])
        lines = ("| " + " | ".join(map(str.ljust, cells, widths, strict=False)) + " |" for cells in grid)
        return "\n".join([self.title, "", *lines, ""])

    def _cell(self, row: str, column: str) -> str:
        cell = row, column
        measured = f"{100 * self.measured[cell]:.1f}" if cell in self.measured else ""
        return f"{measured} ({self.published[cell]:.1f})" if cell in self.published else measured
