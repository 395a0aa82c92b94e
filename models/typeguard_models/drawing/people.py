"""The two stroke data sets, split by person."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from typeguard_daemon.checks.drawing.strokes import Strokes, read_strokes
from typeguard_daemon.errors import TypeGuardError

TRIES = 10
SPEEDS = ("medium", "fast", "slow")

type Doodles = dict[tuple[str, str], list[Strokes]]
"""The tries at one speed, in order, by person and shape."""


class Split(StrEnum):
    VALIDATION = "validation"
    TEST = "test"


@dataclass(frozen=True)
class Writer[R]:
    """`genuine` holds one day's TRIES signatures, then a later day's."""

    name: str
    genuine: list[R]
    forged: list[R]

    def map[T](self, change: Callable[[R], T]) -> Writer[T]:
        return Writer(self.name, list(map(change, self.genuine)), list(map(change, self.forged)))


def without_pen(strokes: Strokes) -> Strokes:
    """Only x, y and time, as a mouse or SVC2004's first task gives."""
    return replace(strokes, pen={})


def person_folders(dataset: Path, split: Split) -> list[Path]:
    """Every third person, in numeric order, is a test person. Nothing is fitted or tuned on them."""
    folders = sorted((path for path in dataset.glob("*/") if path.name.isdigit()), key=lambda path: int(path.name))
    if not folders:
        raise TypeGuardError(
            f"{dataset} has no numbered folders of people", "Unpack the data set there", code="bad_dataset"
        )
    return [folder for index, folder in enumerate(folders) if (index % 3 == 2) == (split is Split.TEST)]


def read_doodles(data: Path, split: Split, speed: str = "medium") -> Doodles:
    doodles: Doodles = {}
    for folder in person_folders(data / "strokes-mmg", split):
        for path in sorted(folder.glob(f"*-{speed}-*.strokes.csv")):
            doodles.setdefault((folder.name, path.name.split("-")[0]), []).append(read_strokes(path))
    return doodles


def read_writers(data: Path, split: Split) -> list[Writer[Strokes]]:
    def read(folder: Path, pattern: str) -> list[Strokes]:
        return [read_strokes(path) for path in sorted(folder.glob(f"{pattern}.strokes.csv"))]

    folders = person_folders(data / "strokes-svc2", split)
    return [Writer(folder.name, read(folder, "[0-9]*"), read(folder, "forged-*")) for folder in folders]
