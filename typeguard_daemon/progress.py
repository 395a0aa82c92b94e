"""Progress of long work, on stderr."""

import sys
from collections.abc import Iterable


def progress[T](items: Iterable[T], doing: str, total: int | None = None) -> Iterable[T]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    return track(items, escape(doing), total=total, console=Console(stderr=True), transient=True)
