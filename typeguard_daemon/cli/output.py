"""Options that commands share, and writing their result files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from typeguard_daemon.choices import Scorers
from typeguard_daemon.errors import TypeGuardError

Dataset = Annotated[Path, typer.Argument(help="A folder with one subfolder of recordings per person.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ScorersOption = Annotated[Scorers, typer.Option(help="`workplace` is built without non-commercial data.")]
WeightsOption = Annotated[
    Path | None, typer.Option(help="A folder that `train` wrote, in place of the shipped weights.")
]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the work succeeds."""
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise TypeGuardError(f"Cannot write a file at {path}", "Name a file in a folder that exists")
    if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be renamed over.
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".partial-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
