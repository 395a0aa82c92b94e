"""How often the engine locks out an owner, and how soon a stranger who takes over, with keys alone."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import replay, replay_streams, streams_of
from typeguard_daemon.engine.setups import Setup
from typeguard_daemon.engine.thresholds import KEYS_PER_WORKING_DAY, LIMITS
from typeguard_models.training.keys_people import joined, read_people, split

SETS = ("keys-bbmas", "keys-villani", "keys-klicke", "keys-neuroqwerty")
ENROLMENT_KEYS = 1000
STRANGER_KEYS = 500
LEAD_IN_KEYS = 60
PAUSE_S = 8.0
NO_PAUSE_S = 1.0
_MOST_STRANGERS, _STRANGERS_IN_A_CROWD = 20, 4
_BURST_KEYS, _BETWEEN_BURSTS_S = 12, 6.0


@dataclass(frozen=True)
class Desk:
    """An enrolled owner, the rest of their typing, and the strangers who take over from them."""

    setup: Setup
    enrolment: Keys
    own: Keys
    strangers: Sequence[Keys]


@dataclass(frozen=True)
class OwnerLocks:
    own_keys: int
    false_locks: int
    takeover_keys: list[float]
    """A stranger who is not locked within STRANGER_KEYS counts as infinity."""


def held_out(dataset: Path, validation: bool = False, most: int | None = None) -> list[Keys]:
    people = split(dataset)
    return list(map(joined, read_people((people.validation if validation else people.test)[:most])))


def desks_of(recognisers: Recognisers, people: Sequence[Keys]) -> list[Desk]:
    """Everyone with keys to spare is an owner. All the others take over, or in a large set the next few."""
    desks, count = [], len(people) - 1 if len(people) <= _MOST_STRANGERS else _STRANGERS_IN_A_CROWD
    for index, keys in enumerate(people):
        if len(keys) > ENROLMENT_KEYS + LEAD_IN_KEYS:
            strangers = [other[-STRANGER_KEYS:] for other in (*people[index + 1 :], *people[:index])[:count]]
            enrolment = keys[:ENROLMENT_KEYS]
            desks.append(Desk(recognisers.set_up([enrolment]), enrolment, keys[ENROLMENT_KEYS:], strangers))
    return desks


def measure_sets(
    recognisers: Recognisers, desks: Mapping[str, Sequence[Desk]]
) -> dict[Sensitivity, dict[str, list[OwnerLocks]]]:
    found = {name: [_measure(recognisers, desk) for desk in own] for name, own in desks.items()}
    return {level: {name: [owner[level] for owner in own] for name, own in found.items()} for level in Sensitivity}


def _measure(recognisers: Recognisers, desk: Desk) -> dict[Sensitivity, OwnerLocks]:
    """An owner whom one sensitivity never locks is not replayed for the looser ones."""
    results, false_locks = {}, None
    for level in sorted(LIMITS, key=LIMITS.__getitem__):
        engine = Engine(recognisers, [desk.setup], LIMITS[level])
        false_locks = 0 if false_locks == 0 else len(list(locks(engine, desk.own)))
        results[level] = OwnerLocks(len(desk.own), false_locks, takeovers(engine, desk))
    return results


def takeovers(
    engine: Engine, desk: Desk, manner: Callable[[Keys], Keys] = lambda keys: keys, pause_s: float = PAUSE_S
) -> list[float]:
    """Each stranger follows LEAD_IN_KEYS of the owner's and a pause."""
    replays = (locks(engine, joined([desk.own[:LEAD_IN_KEYS], manner(keys)], pause_s)) for keys in desk.strangers)
    return [next((keys - LEAD_IN_KEYS for keys in own if keys > LEAD_IN_KEYS), math.inf) for own in replays]


def as_stand_in(engine: Engine, keys: Keys) -> tuple[float, float]:
    """The keys from a password to the first lock, and from there to the second. Nobody answers for either."""
    steps = replay_streams(engine, streams_of([keys]), unlocked_t=keys.down_s[0] - NO_PAUSE_S)
    found = (keys_by(keys, step.t) for step in steps if step.lock)
    first, second = next(found, math.inf), next(found, math.inf)
    return first, second - first if second < math.inf else math.inf


def in_bursts(keys: Keys) -> Keys:
    return joined([keys[at : at + _BURST_KEYS] for at in range(0, len(keys), _BURST_KEYS)], _BETWEEN_BURSTS_S)


def lock_figures(sets: Mapping[str, Sequence[OwnerLocks]]) -> Array:
    """False locks a day, over all keys; and the median keys and percentage locked, with each set weighing the same."""
    owners = [own for of_set in sets.values() for own in of_set]
    per_day = KEYS_PER_WORKING_DAY * sum(own.false_locks for own in owners) / sum(own.own_keys for own in owners)
    counts = [[keys for own in of_set for keys in own.takeover_keys] for of_set in sets.values()]
    return np.array([per_day, *takeover_figures(*counts)])


def takeover_figures(*sets: Sequence[float]) -> tuple[float, float]:
    """The median keys, and the percentage locked."""
    keys = np.concatenate(sets)
    order, shares = keys.argsort(), np.concatenate([np.full(len(own), 1 / len(own) / len(sets)) for own in sets])
    median = keys[order][np.searchsorted(shares[order].cumsum(), 0.5 - 1e-9)]
    return float(median), 100 * float(shares @ np.isfinite(keys))


def locks(engine: Engine, keys: Keys) -> Iterator[float]:
    """The keys pressed by the time of each lock, whether or not they counted as typing."""
    return (keys_by(keys, step.t) for step in replay(engine, keys) if step.lock)


def keys_by(keys: Keys, t: float) -> float:
    return float(np.searchsorted(keys.down_s, t + 1e-6))
