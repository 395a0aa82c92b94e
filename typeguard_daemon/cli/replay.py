"""`typeguard replay`."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.cli.output import Json, WeightsOption
from typeguard_daemon.errors import TypeGuardError

if TYPE_CHECKING:
    from typeguard_daemon.engine.replay import Moment

_LONGEST_S = 10**9
_ROUNDING_S = 1e-6


class Reply(StrEnum):
    ME = "me"
    SOMEONE_ELSE = "someone-else"


def register(app: typer.Typer) -> None:
    app.command()(replay)


def replay(
    recordings: list[Path],
    owner: Annotated[Path, typer.Option(help="A recording, or a folder of them, to enrol from.")],
    sensitivity: Sensitivity = Sensitivity.BALANCED,
    day: Annotated[bool, typer.Option("--day", help="Play them in order as one working day, and learn.")] = False,
    gap: Annotated[float | None, typer.Option(metavar="SECONDS", help="With --day: between recordings; 8.")] = None,
    answer: Annotated[Reply | None, typer.Option(help="With --day: answer each lock with this.")] = None,
    trial: Annotated[float | None, typer.Option(metavar="SECONDS", help="With --day: begin with a trial.")] = None,
    weights: WeightsOption = None,
    as_json: Json = False,
) -> None:
    """Play recordings through the engine, and show where it would lock. Nothing is stored or locked."""
    if not day and (gap, answer, trial) != (None, None, None):
        raise typer.BadParameter("--gap, --answer and --trial go with --day")
    if not all(0 <= (seconds or 0) <= _LONGEST_S for seconds in (gap, trial)):
        raise typer.BadParameter(f"--gap and --trial are from 0 to {_LONGEST_S} seconds")
    from typeguard_daemon import library
    from typeguard_daemon.channels.registry import CHANNELS
    from typeguard_daemon.engine import replay as playing
    from typeguard_daemon.engine.engine import Engine
    from typeguard_daemon.engine.recognisers import Recognisers
    from typeguard_daemon.engine.thresholds import LIMITS
    from typeguard_weights import WEIGHTS

    entries, recognisers = library.entries(recordings, repeats=day), Recognisers(weights or WEIGHTS)
    setup = recognisers.set_up(library.load([owner]))
    engine = Engine(recognisers, [setup], LIMITS[sensitivity])
    may_be_learnt = {channel.name for channel in CHANNELS if channel.auxiliary and day}
    for entry in entries:
        if (setup.enrolled.keys() | may_be_learnt).isdisjoint(entry.files):
            raise TypeGuardError(
                f"{entry.name} holds no {' or '.join(setup.enrolled)}, which is all that the owner has enrolled",
                "Enrol from enough of the same kind of recording",
                code="nothing_to_judge",
            )
    printer = _Printer([entry.name for entry in entries], as_json)
    parts = (printer.begin(entry.read_channels()) for entry in entries)
    moments: Iterable[playing.Moment]
    if day:
        plan = playing.Day(playing.Day.gap_s if gap is None else gap, answer is Reply.ME, trial or 0.0)
        moments = playing.replay_day(engine, LIMITS[sensitivity], parts, plan)
    else:
        moments = (playing.Moment(at, j) for at, own in enumerate(parts) for j in playing.replay(engine, *own))
    for moment in moments:
        printer.show(moment)
    printer.finish_before(len(entries))


class _Printer:
    """A JSON line for each judgement and lock, or a line of text for each recording."""

    def __init__(self, names: list[str], as_json: bool) -> None:
        self._names, self._as_json = names, as_json
        self._key_times: list[list[float]] = []
        self._finished = self._judged = 0
        self._locks: list[str] = []

    def begin(self, parts: Mapping[str, Any]) -> list[Any]:
        self._key_times.append(parts["keys"].down_s.tolist() if "keys" in parts else [])
        return list(parts.values())

    def show(self, moment: Moment) -> None:
        self.finish_before(moment.recording)
        judgement = moment.judgement
        keys = bisect_right(self._key_times[moment.recording], judgement.t + _ROUNDING_S)
        self._judged += 1
        if judgement.lock:
            self._locks.append(
                f"{judgement.t:.1f} s" + f" (key {keys})" * bool(keys) + " in the trial" * moment.in_trial
            )
        if self._as_json:
            fields = {"t": round(judgement.t, 3), "keys": keys, "confidence": round(judgement.confidence, 4)}
            for event in ("score", "lock")[: 1 + (judgement.lock and not moment.in_trial)]:
                line = {"recording": self._names[moment.recording], "event": event, **fields}
                print(json.dumps(line | {"channel": judgement.channel}))

    def finish_before(self, recording: int) -> None:
        for name in self._names[self._finished : recording]:
            if not self._as_json:
                unlocked = "no lock" if self._judged else "no typing to judge"
                print(f"{name}: {'locked at ' + ', '.join(self._locks) if self._locks else unlocked}")
            self._finished, self._judged, self._locks = self._finished + 1, 0, []
