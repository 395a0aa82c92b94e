"""Practice enrolments and attempts for calibration, drawn at random from validation people."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.checks.drawing.trace import Reading
from typeguard_models.drawing.mishaps import at_half_the_rate
from typeguard_models.drawing.people import TRIES, Doodles, Writer

_DOODLE_GALLERY_SIZES = (5, 5, 5, 5, 5, 1, 2, 3, 8)
_SIGNATURE_GALLERY_SIZES = (5, 5, 5, 5, 5, 5, 1, 2, 3, 10)
_SHARE_AT_HALF_RATE = 0.15


class Claim(IntEnum):
    OWNER = 0
    IMITATOR = 1
    OTHER_DRAWING = 2


@dataclass(frozen=True)
class Attempt:
    readings: list[Reading]
    author: str
    claim: Claim


@dataclass(frozen=True)
class Trial:
    owner: str
    gallery: list[list[Reading]]
    attempts: list[Attempt]


def _some[T](items: Sequence[T], count: int, rng: np.random.Generator) -> list[T]:
    return [items[index] for index in rng.permutation(len(items))[:count].tolist()]


def doodle_trials(
    doodles: Doodles, read: Callable[[Strokes], list[Reading]], rng: np.random.Generator
) -> Iterator[Trial]:
    """Everyone else who drew the shape is an imitator."""

    def attempt(key: tuple[str, str], index: int, claim: Claim) -> Attempt:
        coarse = rng.random() < _SHARE_AT_HALF_RATE  # Or the weights would learn the device in place of the hand.
        return Attempt(read(at_half_the_rate(doodles[key][index], rng)) if coarse else tries[key][index], key[0], claim)

    tries = {key: [read(one) for one in group] for key, group in doodles.items()}
    for (owner, shape), own in tries.items():
        imitators = [key for key in tries if key[1] == shape and key[0] != owner]
        unrelated = [key for key in tries if key[1] != shape]
        for size in _some(_DOODLE_GALLERY_SIZES, 3, rng):
            shuffled = rng.permutation(len(own)).tolist()
            attempts = [attempt((owner, shape), index, Claim.OWNER) for index in shuffled[size : size + 5]]
            for keys, claim in (imitators, Claim.IMITATOR), (_some(unrelated, 1, rng), Claim.OTHER_DRAWING):
                attempts += [attempt(key, int(rng.integers(len(tries[key]))), claim) for key in keys]
            yield Trial(owner, [own[index] for index in shuffled[:size]], attempts)


def signature_trials[R](
    writers: Sequence[Writer[R]], read: Callable[[R], list[Reading]], rng: np.random.Generator
) -> Iterator[Trial]:
    """The owner enrols on one day and is mostly checked on the other, as in use."""
    described = [writer.map(read) for writer in writers]
    for writer in described:
        days = writer.genuine[:TRIES], writer.genuine[TRIES:]
        strangers = [other for other in described if other is not writer]
        for index, size in enumerate(_SIGNATURE_GALLERY_SIZES):
            same_day, other_day = _some(days[index % 2], TRIES, rng), days[1 - index % 2]
            attempts = [Attempt(one, writer.name, Claim.OWNER) for one in other_day + same_day[size : size + 1]]
            attempts += [Attempt(one, writer.name, Claim.IMITATOR) for one in _some(writer.forged, 14, rng)]
            for other in _some(strangers, 2, rng):
                attempts.append(Attempt(_some(other.genuine, 1, rng)[0], other.name, Claim.OTHER_DRAWING))
            yield Trial(writer.name, same_day[:size], attempts)
