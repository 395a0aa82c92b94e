"""Options that commands share, and writing their result files."""

import filecmp
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from typeguard_daemon.desktop import files
from typeguard_daemon.errors import TypeGuardError

if TYPE_CHECKING:
    from typeguard_daemon.library import Entry

Dataset = Annotated[Path, typer.Argument(help="A folder with one subfolder of recordings per person.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
WeightsOption = Annotated[
    Path | None, typer.Option(help="A folder that `train` wrote, in place of the shipped weights.")
]


def printable(text: str) -> str:
    """Escapes control characters, and those that the output's encoding lacks, as in a pipe on Windows."""
    text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def check_output(path: Path, inputs: Iterable[Path] = (), is_recording: bool = False) -> None:
    """Refuses a result that would take the place of an input or of a recording, under any name or link.

    A result that `is_recording` itself may have a recording's name.
    """
    from typeguard_daemon import library

    if path.is_file() and any(file.exists() and path.samefile(file) for file in inputs):
        raise TypeGuardError(
            f"{path} is one of the inputs, and is not written over", "Give the result another name", code="bad_output"
        )
    # Even a new file of such a name would be read as a recording next time.
    if not is_recording and any(map(library.is_recording, (path, path.resolve()))):
        raise TypeGuardError(
            f"{path} names a recording, and is not written over", "Give the result another name", code="bad_output"
        )


def inputs_of(people: Mapping[str, Sequence[Entry]], weights: Path | None = None) -> list[Path]:
    """The files of a data set, and those of the weights in use."""
    from typeguard_daemon import library
    from typeguard_weights import WEIGHTS

    networks = (file for file in (weights or WEIGHTS).glob("*") if file.suffix in {".onnx", ".npz"})
    return [*(file for entries in people.values() for file in library.files_of(entries)), *networks]


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = (), is_recording: bool = False) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the work succeeds."""
    check_output(path, inputs, is_recording)
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise TypeGuardError(
            f"Cannot write a file at {path}", "Name a file in a folder that exists", code="cannot_write"
        )
    if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be renamed over.
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".partial-{os.urandom(4).hex()}-{path.name}")
    try:
        yield partial
        # Making the same recording again loses nothing.
        if is_recording and path.exists() and not filecmp.cmp(partial, path, shallow=False):
            raise TypeGuardError(
                f"{path} holds another recording", "Remove it first, or give the result another name", code="bad_output"
            )
        files.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
