"""Runs an engine with no screen to lock: over recordings, faster than real time, or for the wizard's try-out."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

from typeguard_daemon.channels.interface import Timed
from typeguard_daemon.channels.registry import CHANNELS, channel_of
from typeguard_daemon.channels.scoring import Item, SensorState
from typeguard_daemon.engine import events
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import Event, Input, Judgement


class Rehearsal:
    """Stands in for the daemon's lock policy. After each lock it carries on at once, as after a password."""

    def __init__(self, engine: Engine, answers_me: bool = False, trial_until: float = float("-inf")) -> None:
        self.engine, self._answers_me, self._trial_until = engine, answers_me, trial_until
        engine.handle(events.Trial(trial_until))

    def feed(self, event: Event) -> list[Judgement]:
        judgements = [outcome for outcome in self.engine.handle(event) if isinstance(outcome, Judgement)]
        if lock := next((judgement for judgement in judgements if judgement.lock), None):
            for response in self._responses(lock.t):
                self.engine.handle(response)
        return judgements

    def _responses(self, t: float) -> list[Event]:
        return [events.DoubtDropped()] if t < self._trial_until else responses_to_lock(t, self._answers_me)


def responses_to_lock(t: float, answers_me: bool = False) -> list[Event]:
    """The events that the engine is sent when the screen is locked, and the owner unlocks it at once."""
    return [events.Locked(), events.Unlocked(t), events.Answered(t, answers_me)]


def streams_of(recordings: Iterable[object]) -> dict[str, Iterable[Item]]:
    """The items of each channel in the parts of one recording. Other parts are left out."""
    return {channel.name: channel.items(part) for part in recordings if (channel := channel_of(part))}


def events_of(streams: Mapping[str, Iterable[Item]]) -> Iterator[Event]:
    yield events.Sensing(dict.fromkeys(streams, SensorState()))
    inputs = (
        map(Input, repeat(channel.name), streams[channel.name]) for channel in CHANNELS if channel.name in streams
    )
    yield from heapq.merge(*inputs, key=lambda given: given.item.t)


def replay(engine: Engine, *parts: object) -> Iterator[Judgement]:
    """Replays the parts of one recording from full trust, with nothing known of its sitting and nothing learnt."""
    return replay_streams(engine, streams_of(parts))


def replay_streams(
    engine: Engine, streams: Mapping[str, Iterable[Item]], unlocked_t: float | None = None
) -> Iterator[Judgement]:
    """If `unlocked_t` is given, the replay starts as after a password unlock at that time."""
    rehearsal = Rehearsal(engine)
    rehearsal.feed(events.Paused())
    rehearsal.feed(events.DoubtDropped() if unlocked_t is None else events.Unlocked(unlocked_t))
    for event in events_of(streams):
        yield from rehearsal.feed(event)
    yield from rehearsal.feed(events.InputEnded())


@dataclass(frozen=True)
class Day:
    """Recordings in order as one working day, which starts just after a password unlock."""

    gap_s: float = 8.0
    answers_me: bool = False
    trial_s: float = 0.0


@dataclass(frozen=True)
class Moment:
    recording: int
    judgement: Judgement
    """Its `t` is on that recording's own clock."""
    in_trial: bool = False
    """Whether a lock would only have been counted."""


def replay_day(engine: Engine, limit: float, recordings: Iterable[Sequence[Timed]], day: Day) -> Iterator[Moment]:
    """The engine learns as it does in the daemon. Each recording is a sequence of its parts."""
    rehearsal = Rehearsal(engine, day.answers_me, day.trial_s or float("-inf"))
    rehearsal.feed(events.Tuning(limit, adapts=True))
    rehearsal.feed(events.Unlocked(0.0))
    starts: list[float] = []
    shifts: list[float] = []

    def moments(event: Event) -> Iterator[Moment]:
        # A channel may have held its last input back until the next recording began.
        for judgement in rehearsal.feed(event):
            index = max(0, bisect_right(starts, judgement.t) - 1)
            yield Moment(index, replace(judgement, t=judgement.t - shifts[index]), judgement.t < day.trial_s)

    start = 0.0
    for parts in recordings:
        spans = [part.span_s for part in parts] or [(0.0, 0.0)]
        first, last = min(span[0] for span in spans), max(span[1] for span in spans)
        starts.append(start - 1e-6)
        shifts.append(start - first)
        for event in events_of(streams_of(part.shifted(start - first) for part in parts)):
            yield from moments(event)
        start += last - first + day.gap_s
    yield from moments(events.InputEnded())
