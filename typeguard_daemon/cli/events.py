"""`typeguard events`. It reads the log's file, so it needs no daemon."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from typeguard_daemon.cli.durations import past_moment
from typeguard_daemon.cli.output import Json, printable
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.files import write_atomically
from typeguard_daemon.storage.paths import Paths

if TYPE_CHECKING:
    from typeguard_daemon.storage.audit_entry import Entry

_LONGEST_CURSOR = 128


def register(app: typer.Typer) -> None:
    app.command()(events)


def events(
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Such as 2027-01-31, 2027-01-31T09:30:00Z, 2h or today.")
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Go on printing new events. JSON is then one object a line.")
    ] = False,
    cursor_file: Annotated[
        Path | None, typer.Option(help="Start after the event that this file names, and keep it up to date.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Of past events, show only the newest.")] = None,
    as_json: Json = False,
) -> None:
    """Show the audit log of the last 30 days."""
    from typeguard_daemon.storage.audit import AuditLog

    after_id = _read_cursor(cursor_file) if cursor_file else None
    batches = AuditLog(Paths.find().events).follow(past_moment(since) if since is not None else None, after_id)
    entries = next(batches)[-(limit or 0) :]
    while True:
        _print(entries, as_json, follow)
        if cursor_file and entries:  # After printing, so that a crash may repeat events but loses none.
            write_atomically(cursor_file, f"{entries[-1].id}\n".encode())
        if not follow:
            return
        entries = next(batches)


def _read_cursor(path: Path) -> str | None:
    """Any other file is refused, because it would be written over."""
    import uuid

    if not path.exists():
        return None
    if path.is_file() and path.stat().st_size <= _LONGEST_CURSOR:
        with suppress(ValueError):
            text = path.read_text(encoding="utf-8").strip()
            return str(uuid.UUID(text)) if text else None
    remedy = "Name a new file, or one that this command wrote"
    raise TypeGuardError(f"{path} does not hold an event's id", remedy, code="bad_argument")


def _print(entries: Sequence[Entry], as_json: bool, follow: bool) -> None:
    if not as_json:
        lines = [f"{entry.time}  {entry.event:13}{printable(entry.cause)}" for entry in entries]
        lines = lines if lines or follow else ["No events."]
    elif follow:
        lines = [json.dumps(vars(entry)) for entry in entries]
    else:
        lines = [json.dumps([vars(entry) for entry in entries])]
    for line in lines:
        typer.echo(line)
