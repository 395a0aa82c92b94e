"""Reads numbers as spreadsheets write them around the world.

A *mark* is a point or a comma. Only a cell such as 1.234 or 1,234 is ambiguous, and the rest of the file settles it.
"""

import itertools
import math
import re
from collections.abc import Collection, Sequence

_LOOKALIKES = str.maketrans("\u2212\uff0d\uff0e\uff0c\u00a0\u202f\u2019", "--.,  '")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_GROUPED = re.compile(
    r"(?P<whole>[-+]?(?!0)\d{1,3}(?P<gap>[., '])\d{3}(?:(?P=gap)\d{3})*)(?P<rest>(?!(?P=gap))[.,]\d+)?"
)
_AMBIGUOUS = re.compile(r"[-+]?(?!0)\d{1,3}([.,])\d{3}")
_OTHER_MARK = {".": ",", ",": "."}


def plain(cell: str) -> str:
    """The cell with ASCII marks, and with any minus sign at the front."""
    cell = cell if cell.isascii() else cell.translate(_LOOKALIKES)
    negative = cell.endswith((")", "-")) and _NEGATIVE.fullmatch(cell)
    return f"-{negative[1] or negative[2]}" if negative else cell


def lone_mark(cell: str) -> str | None:
    """The mark in a plain cell such as 1.234, which could set off either decimals or thousands."""
    match = _AMBIGUOUS.fullmatch(cell)
    return match[1] if match else None


def value(cell: str, is_decimal: bool = False) -> float:
    """A plain cell's number, or NaN. `is_decimal` says that its one mark does not group thousands."""
    if not is_decimal and (grouped := _GROUPED.fullmatch(cell)):
        cell = grouped["whole"].replace(grouped["gap"], "") + (grouped["rest"] or "")
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan


def decimal_mark(columns: Collection[Sequence[str]], separator: str) -> str | None:
    """The decimal mark of a file with these columns of plain cells, or None if they leave it open."""
    cells = set(itertools.chain(*columns))
    marks = {mark for cell in cells if (mark := _shown_by(cell))}
    if not marks:
        # A recording moves smoothly, so 1.016 after 990 counts thousands, and 66.667 after 50 does not.
        steps = [step for column in columns for step in _steps_from_whole_numbers(column)]
        marks = {mark for mark, ratio in steps if 0.5 < ratio < 2}
        marks |= {_OTHER_MARK[mark] for mark, ratio in steps if 500 < ratio < 2000}
        as_specified = separator == "," and not any(lone_mark(cell) == "," for cell in cells)
        if not marks and as_specified and all(ratio < 30 for _, ratio in steps):
            return "."
    return marks.pop() if len(marks) == 1 else None


def _shown_by(cell: str) -> str | None:
    """The decimal mark that a cell such as 0,125 or 1,234,567 shows by itself."""
    marks = [character for character in cell if character in _OTHER_MARK]
    if not marks or lone_mark(cell) or math.isnan(value(cell)):
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else _OTHER_MARK[marks[-1]]


def _steps_from_whole_numbers(column: Sequence[str]) -> list[tuple[str, float]]:
    """Each lone mark beside a whole number, with that number's ratio to the marked cell read as a decimal."""
    pairs = itertools.chain(itertools.pairwise(column), itertools.pairwise(reversed(column)))
    return [
        (mark, float(whole.lstrip("-")) / abs(value(marked, is_decimal=True)))
        for whole, marked in pairs
        if whole.lstrip("-").isdecimal() and (mark := lone_mark(marked)) and value(marked)
    ]
