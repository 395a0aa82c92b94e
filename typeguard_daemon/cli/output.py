"""What commands share: the `--json` switch, and progress on stderr."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

import typer

T = TypeVar("T")

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def progress(items: Iterable[T], doing: str, total: int | None = None) -> Iterable[T]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, escape(doing), total=total, console=console, transient=True, disable=not console.is_terminal)
