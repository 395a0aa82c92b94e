"""`typeguard report`: what use has shown, for this user or for a pilot of many."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.cli import asking
from typeguard_daemon.cli.durations import first_day_of
from typeguard_daemon.cli.output import Json, printable
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service.client import Client
from typeguard_daemon.service.messages.usage import SaveUsage
from typeguard_daemon.storage.paths import Paths

if TYPE_CHECKING:
    from typeguard_daemon.usage.advice import Advice
    from typeguard_daemon.usage.reports import Report

BUDGET = 1.0
_SAVED_WITHIN_S = 15


def _positive(budget: float) -> float:
    if not 0 < budget < math.inf:
        raise typer.BadParameter("it must be a number above 0")
    return budget


Budget = Annotated[
    float, typer.Option(callback=_positive, help="The false locks that you accept in a working day of 10,000 keys.")
]


def register(app: typer.Typer) -> None:
    app.command()(report)


def report(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Users' saved `--json` reports, or folders of them, to merge.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DURATION", help="Only the last days, such as 7d, or those from a date.")
    ] = None,
    budget: Budget = BUDGET,
    as_json: Json = False,
) -> None:
    """Show the typing that was judged, and the locks that each sensitivity would have made."""
    if files and since is not None:
        raise typer.BadParameter("--since goes with each user's own report, and not with merging")
    if files:
        _show_merged(files, budget, as_json)
    else:
        _show_own(date.min if since is None else first_day_of(since), budget, as_json)


def own_use(first_day: date = date.min) -> Report:
    from typeguard_daemon.usage.reports import own_report

    with suppress(TypeGuardError), Client(timeout_s=_SAVED_WITHIN_S) as client:  # With no daemon, all is on disk.
        client.send(SaveUsage())
    return own_report(Paths.find().usage, first_day)


def verdict(advice: Advice) -> str:
    opening = f"Recommended: {advice.recommended}" if advice.recommended else "Too little evidence to recommend a level"
    return f"{opening}. {advice.reason}."


def _show_own(first_day: date, budget: float, as_json: bool) -> None:
    from typeguard_daemon.usage.advice import advise
    from typeguard_daemon.usage.reports import as_fields

    own = own_use(first_day)
    advice = advise([own], budget)
    period = f"From {own.first_day} to {own.last_day}: " if own.first_day else ""
    lines = [f"{period}{own.hours:.1f} hours of typing and {own.keys:,} keys judged. Locks made: {own.locks}."]
    text = "\n".join(lines + _advice_lines(own, advice))
    asking.report(as_fields(own) | _fields(own) | _advice_fields(advice, budget), text, as_json)


def _show_merged(files: Sequence[Path], budget: float, as_json: bool) -> None:
    from typeguard_daemon.usage.advice import advise
    from typeguard_daemon.usage.reports import merge, read_reports

    merged = merge(read_reports(files))
    people = dict(sorted(merged.people.items(), key=lambda row: (-sum(row[1].would_lock.values()), str(row[0]))))
    total, advice = Counts.total(people.values()), advise(list(people.values()), budget, for_others=True)
    lines = _people_lines(people, total)
    if idle := sum(not (own.hours or own.keys) for own in people.values()):
        lines.append(f"People with nothing judged: {idle}.")
    if merged.repeats:
        lines.append(f"Reports left out, because a fuller one covers some of the same days: {merged.repeats}.")
    rows = [{"user": user, "host": host} | _fields(own) for (user, host), own in people.items()]
    reply = {"people": rows, "repeats": merged.repeats} | _fields(total) | _advice_fields(advice, budget)
    asking.report(reply, "\n".join(lines + _advice_lines(total, advice)), as_json)


def _fields(counts: Counts) -> dict[str, Any]:
    return asdict(Counts.total([counts])) | {"hours": round(counts.hours, 4)}


def _advice_fields(advice: Advice, budget: float) -> dict[str, Any]:
    rates = {
        level: {name: round(value, 3) for name, value in vars(rate).items()} for level, rate in advice.rates.items()
    }
    return {"false_locks_per_day": rates, "budget": budget, "recommended": advice.recommended, "reason": advice.reason}


def _people_lines(people: Mapping[tuple[str | None, str], Counts], total: Counts) -> list[str]:
    def row(user: str, host: str, own: Counts) -> list[str]:
        counts = (own.keys, own.locks, *(own.would_lock[level] for level in Sensitivity))
        return [printable(user), printable(host), f"{own.hours:.1f}", *(f"{count:,}" for count in counts)]

    rows = [row(user or "?", host, own) for (user, host), own in people.items()]
    heading = ["user", "host", "hours", "keys", "locks made", *Sensitivity]
    return _table([heading, *rows, row(f"all {len(people)}", "", total)], text_columns=2)


def _advice_lines(total: Counts, advice: Advice) -> list[str]:
    rows = [
        [level, str(total.would_lock[level]), f"{rate.estimate:.2f}", f"{rate.low:.2f} to {rate.high:.2f}"]
        for level, rate in advice.rates.items()
    ]
    heading = ["sensitivity", "would have locked", "false locks per working day", "95% interval"]
    lines = ["", *_table([heading, *rows], text_columns=1), ""] if rows else []
    if total.someone_else:
        lines.append(f'Locks answered "someone else", which are not taken for false: {total.someone_else}.')
    return [*lines, verdict(advice)]


def _table(rows: Sequence[Sequence[str]], text_columns: int) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(f"{cell:{'<' if at < text_columns else '>'}{widths[at]}}" for at, cell in enumerate(row))
        for row in rows
    ]
