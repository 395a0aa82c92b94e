"""False locks, glances and takeovers with the pointer alone, through the engine."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.gaps import LONG_GAP_S
from typeguard_daemon.channels.pointer.channel import HOP_STROKES, POINTER
from typeguard_daemon.channels.pointer.encoder import Encoder
from typeguard_daemon.channels.pointer.recogniser import weight_files
from typeguard_daemon.channels.pointer.recording import Pointer
from typeguard_daemon.channels.pointer.strokes import Stroke
from typeguard_daemon.channels.scoring import Context
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import DoubtDropped, Input, Judgement
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.setups import Setup
from typeguard_models.training.pointer_people import Person

_TAKEOVER_S = 3600.0
_ENROLMENTS = 3
"""For each person, at even steps through their work. One alone can give several times too few false locks."""


@dataclass(frozen=True)
class Alarms:
    """In seconds of use. A break is not counted as use."""

    glances_s: list[float]
    locks_s: list[float]


class _RememberingEncoder(Encoder):
    """The same hours are replayed against many set-ups, and encoding them is most of the work."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._seen: dict[tuple[tuple[int, complex, int], ...], Array] = {}

    def rows(self, strokes: Sequence[Stroke]) -> Array:
        key = tuple((stroke.end, stroke.origin, len(stroke.ticks)) for stroke in strokes)
        if key not in self._seen:
            self._seen[key] = super().rows(strokes).sum(0, keepdims=True)
        return self._seen[key]


def remembering_recognisers(weights: Path) -> Recognisers:
    recognisers = Recognisers(weights)
    recognisers[POINTER.name].encoder = _RememberingEncoder(weight_files(weights)[0])  # type: ignore[attr-defined]
    return recognisers


def stretches_of(person: Person) -> list[Pointer]:
    """The person's use, cut at every break."""
    return [
        pointer[rows]
        for pointer in person
        for rows in np.split(np.arange(len(pointer)), np.flatnonzero(np.diff(pointer.t_s) > LONG_GAP_S) + 1)
    ]


def use_s(stretches: Iterable[Pointer]) -> list[float]:
    return [float(np.ptp(stretch.t_s)) for stretch in stretches]


def begun_at(share: float, stretches: Sequence[Pointer]) -> list[Pointer]:
    """From the first break after that share of the use. What came before is moved to the end."""
    ends_s = np.cumsum([0, *use_s(stretches)])
    first = int(np.searchsorted(ends_s, share * ends_s[-1]))
    return [*stretches[first:], *stretches[:first]]


def self_enrolled(recognisers: Recognisers, stretches: Sequence[Pointer], strokes: int) -> tuple[Setup, list[Pointer]]:
    """A set-up from the first so many strokes, and the stretches that are left."""
    recogniser, left, hops = recognisers[POINTER.name], list(stretches), strokes // HOP_STROKES
    samples: list[Array | None] = []
    while len(samples) < hops:
        scorer, context = POINTER.scorer(lambda: recogniser, {}), Context()
        samples += [piece.sample for event in left.pop(0).events() for piece in scorer.feed(event, context)]
    return Setup("owner", {POINTER.name: recogniser.fit(np.array(samples[:hops]))}), left


def alarms(engine: Engine, stretches: Sequence[Pointer], is_takeover: bool = False) -> Alarms:
    """From full trust, which is restored after each lock. Nothing is learnt. A takeover ends at its first lock."""
    engine.handle(DoubtDropped())
    found, used_s, until_s = Alarms([], []), 0.0, _TAKEOVER_S if is_takeover else math.inf
    for breaks, stretch in enumerate(stretches):
        if used_s > until_s:
            break
        breaks_s = 2 * LONG_GAP_S * breaks
        moved = stretch.shifted(used_s + breaks_s - stretch.t_s[0])
        for event in moved[moved.t_s <= until_s + breaks_s].events():
            for outcome in engine.handle(Input(POINTER.name, event)):
                if isinstance(outcome, Judgement) and outcome.evidence.asks_glance:
                    found.glances_s.append(event.t - breaks_s)
                if isinstance(outcome, Judgement) and outcome.lock:
                    found.locks_s.append(event.t - breaks_s)
                    if is_takeover:
                        return found
                    engine.handle(DoubtDropped())
        used_s += use_s([stretch])[0]
    return found


def print_locks(recognisers: Recognisers, people: Sequence[Person], strokes: int, limit: float) -> None:
    """Each set-up meets all the rest of its owner's work, and an hour of each other person's."""
    everyone, random = list(map(stretches_of, people)), np.random.default_rng(0)
    owners, strangers, hours = [], [], 0.0
    for stretches in everyone:
        for enrolment in range(_ENROLMENTS):
            setup, later = self_enrolled(recognisers, begun_at(enrolment / _ENROLMENTS, stretches), strokes)
            hours += sum(use_s(later)) / 3600
            engine = Engine(recognisers, [setup], limit)
            owners.append(alarms(engine, later))
            others = (begun_at(random.random(), other) for other in everyone if other is not stretches)
            strangers += [alarms(engine, other, is_takeover=True) for other in others]
    print(f"\n{strokes} strokes enrolled: {hours:.0f} hours of owners, and {len(strangers)} takeovers")
    print("alarm | owners, in 40 hours | by owner | strangers: median minutes | % by 10 | by 30 | by 60")
    for kind in ("glances_s", "locks_s"):
        counts = np.reshape([len(getattr(seen, kind)) for seen in owners], (-1, _ENROLMENTS)).sum(1)
        minutes = np.array([min(getattr(seen, kind), default=math.inf) for seen in strangers]) / 60
        shares = (f"{100 * np.mean(minutes <= by):.0f}" for by in (10, 30, 60))
        figures = f"{40 * counts.sum() / hours:.2f}", counts, f"{np.median(minutes):.1f}", *shares
        print(kind.removesuffix("_s"), *figures, sep=" | ", flush=True)
