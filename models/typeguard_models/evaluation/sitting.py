"""Working days of real typing in which the view changes, or somebody else sits down, through the engine.

    python -m typeguard_models.evaluation.sitting DATA [--split test]

Prints the first tables of models/cards/sitting.md.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import typer

from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import replay
from typeguard_models.evaluation.hands_data import FIRST_SEED, KEYVR_SITTINGS, Split, read_typing, typing_paths
from typeguard_models.evaluation.sitting_day import Owner
from typeguard_models.simulator.days import turned
from typeguard_models.simulator.retarget import Body
from typeguard_models.training.keys_people import joined, read_people
from typeguard_models.training.keys_people import split as split_keys

VIEWS = ((12, 1.2), (-30, 0.8), (30, 1.1))
"""Degrees of turn, and zoom."""
_VISIT_S, _STRANGER_S, _STRANGER_KEYS = 12, 6, 150


@dataclass(frozen=True)
class Typing:
    hands: Hands
    keys: Keys

    def part(self, start_s: float, seconds: float) -> Typing:
        """So many seconds, from just before the first key after `start_s`."""
        first, end = np.searchsorted(self.keys.down_s, [start_s, start_s + seconds])
        start_s = self.keys.down_s[first] - 0.05
        return Typing(self.hands.between(start_s, start_s + seconds), self.keys[first:end])

    def seen(self, view: tuple[float, float]) -> Typing:
        return Typing(turned(self.hands, *view), self.keys)


def _parts(day: Sequence[Typing], with_keys: bool) -> list[list[Any]]:
    return [[typing.hands, typing.keys][: 1 + with_keys] for typing in day]


def changing_days(recordings: Sequence[Typing], seconds: float) -> Iterator[list[Typing]]:
    """The view changes three times, and the owner comes back to each view once. Each recording starts one day."""
    views = [(0, 1), *(view for view in VIEWS for _ in range(2))]
    for first in range(len(recordings)):
        visits = (recordings[(first + index) % len(recordings)] for index in range(len(views)))
        yield [
            visit.part(15 * at, seconds).seen(view) for at, (visit, view) in enumerate(zip(visits, views, strict=True))
        ]


def takeover(owner: Owner, recording: Typing, case: int, body: Body, with_keys: bool) -> tuple[float, int]:
    """Seconds from the other hands' first key to the lock, and false locks of the owner who comes back instead."""
    view, start_s = VIEWS[case % len(VIEWS)], 5.0 + 7 * case % 60
    before = [recording.part(start_s, _VISIT_S / 2), recording.part(start_s + 15, _VISIT_S).seen(view)]
    back = recording.part(start_s + 30, _STRANGER_S).seen(view)
    other = Typing(body.wear(back.hands), back.keys)
    *_, as_owner, as_other = owner.locks(_parts([*before, back, other], with_keys))
    return min(as_other, default=np.inf) - back.keys.down_s[0], len(as_owner)


def keys_to_lock(owner: Owner, recording: Typing, rhythm: Keys, day: bool) -> tuple[float, float]:
    """The stranger's keys until the lock: alone, and beside the owner's own hands."""
    rhythm = rhythm.shifted(30 - rhythm.down_s[0])
    before, hands = recording.part(0, _VISIT_S), recording.hands.between(30, rhythm.down_s[-1])
    counts = []
    for first, second in (([before.keys], [rhythm]), ([before.hands, before.keys], [hands, rhythm])):
        if day:
            times = owner.locks([first, second], answers_me=False)[1]
        else:
            times = [judgement.t for judgement in replay(owner.engine(), *second) if judgement.lock]
        counts.append(np.searchsorted(rhythm.down_s, times[0] + 1e-6) if times else np.inf)
    return float(counts[0]), float(counts[1])


def main(data: Path, split: str = "validation", strangers: int = 18) -> None:
    chosen: Split = "test" if split == "test" else "validation"
    recognisers, rng, folder = Recognisers(), np.random.default_rng(FIRST_SEED[chosen]), data / "hands-typing"

    def read(*names: str) -> list[Typing]:
        return [Typing(*read_typing(folder / f"{name}.hands.npz")) for name in names]

    def enrolled(recordings: Sequence[Typing]) -> Owner:
        return Owner.enrolled(recognisers, *(part for parts in _parts(recordings, True) for part in parts))

    owner = enrolled(read("tablet9/00", "tablet9/01"))
    later = [Typing(*read_typing(path)) for path in typing_paths(data, chosen)]
    groups = [read(*(f"keyvr/{name}" for name in group)) for group in KEYVR_SITTINGS]
    across = [
        (enrolled(own[:2]), [visit.part(10, 30) for visit in (own[2], other[0], other[1], own[2], other[2])])
        for own, other in (groups, groups[::-1])
    ]
    for with_keys in (True, False):
        print("With keys" if with_keys else "Without keys")
        for day in islice(changing_days(later, 2 * _VISIT_S), 3):
            print("  Locks in a day of turned views:", list(map(len, owner.locks(_parts(day, with_keys)))))
        for typist, day in across:
            print("  Locks in a day across keyvr:", list(map(len, typist.locks(_parts(day, with_keys)))))
        cases = [takeover(owner, later[at % len(later)], at, Body.random(rng), with_keys) for at in range(strangers)]
        seconds, false_locks = np.array(cases).T
        print(f"  Other hands: median {np.median(seconds):.1f} s, {np.isfinite(seconds).sum()} of {strangers} locked")
        print(f"  The owner coming back: {false_locks.sum():.0f} locks", flush=True)
    people = read_people(getattr(split_keys(data / "keys-bbmas"), chosen))[: strangers // 3]
    for as_day in (True, False):
        counts = [keys_to_lock(owner, later[0], joined(one)[-_STRANGER_KEYS:], as_day) for one in people]
        print(
            f"Keys to lock, alone and beside the owner's hands, {'with' if as_day else 'without'} --day:",
            np.array(counts).tolist(),
        )


if __name__ == "__main__":
    typer.run(main)
