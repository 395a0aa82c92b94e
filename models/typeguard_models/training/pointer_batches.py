"""Training batches for the pointer encoder. There are few real people, so each also stands for some made-up ones."""

from collections.abc import Sequence

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.pointer.features import COARSE_TICK_S, stroke_features
from typeguard_daemon.channels.pointer.recording import EVENT_NAMES, Pointer
from typeguard_daemon.channels.pointer.strokes import SCROLL, TICK_S, strokes_of
from typeguard_models.training.pointer_people import Person, on_grid, resampled, throttled

type Views = list[Array]
"""The features of all of one person's strokes: as recorded, from another device, on coarse ticks, and sent remotely."""

STRETCHES, STRETCH_STROKES = 4, 28
_VARIANTS = 10
_RELEASES = [EVENT_NAMES.index("left_up"), EVENT_NAMES.index("right_up")]
_VIEW_SHARES = ((0.5, 0.5, 0, 0), (0.5, 0.5, 0, 0), (0, 0, 0.4, 0.6), (0, 0, 0.2, 0.8), (0.3, 0.3, 0.2, 0.2))


def variants(random: np.random.Generator, person: Person) -> list[Views]:
    """The person, then made-up people with another tempo, slant, handedness and length of click."""
    made_up = [_made_up(random, person) for _ in range(_VARIANTS - 1)]
    return [_views(random, one) for one in (person, *made_up)]


def batch(random: np.random.Generator, people: Sequence[Sequence[Views]]) -> Array:
    """(people, STRETCHES, STRETCH_STROKES, features). Chance picks each stretch's device, so that it names nobody."""
    shares = _VIEW_SHARES[random.integers(len(_VIEW_SHARES))]
    stretches = []
    for person, kinds in zip(people, random.choice(len(shares), (len(people), STRETCHES), p=shares), strict=True):
        views = person[int(random.integers(len(person)))]
        for kind, place in zip(kinds, _places(random, len(views[0])), strict=True):
            rows = int(place * len(views[kind])) + np.arange(STRETCH_STROKES)
            stretches.append(views[kind].take(rows, axis=0, mode="wrap"))
    return np.reshape(stretches, (len(people), STRETCHES, STRETCH_STROKES, -1))


def _places(random: np.random.Generator, strokes: int) -> Array:
    """Where each stretch begins, as a share of the strokes. They are spread evenly, so that they seldom overlap.

    With enough strokes, the first stretch alone comes from the first quarter. In SapiMouse that is another session.
    """
    if strokes < 10 * STRETCH_STROKES:
        return random.random() + random.permutation(STRETCHES) / STRETCHES
    later = (random.random() + random.permutation(STRETCHES - 1) / (STRETCHES - 1)) % 1
    return np.asarray(np.r_[0.17 * random.random(), 0.27 + 0.68 * later])


def _made_up(random: np.random.Generator, person: Person) -> Person:
    tempo, slant = np.exp(random.uniform(-0.22, 0.22)), random.normal(0, 0.1)
    later_release_s = random.uniform(-0.02, 0.03)
    turn = np.array([[np.cos(slant), np.sin(slant)], [-np.sin(slant), np.cos(slant)]])
    mirror = np.diag([random.choice([-1, 1], p=[0.3, 0.7]), 1])
    made_up = []
    for pointer in person:
        delay_s = np.isin(pointer.code, _RELEASES) * later_release_s
        t_s = pointer.t_s * tempo + delay_s
        moved = Pointer(t_s, pointer.code, (pointer.xy @ turn @ mirror).round())
        made_up.append(moved[np.argsort(t_s, kind="stable")])
    return made_up


def _views(random: np.random.Generator, person: Person) -> Views:
    recorded = [on_grid(pointer, TICK_S) for pointer in person]
    other_device = [on_grid(resampled(pointer, random.uniform(0.006, 0.018)), TICK_S) for pointer in person]
    coarse = [on_grid(pointer, COARSE_TICK_S) for pointer in person]
    remote = [on_grid(throttled(pointer, random.uniform(0.09, 0.11)), COARSE_TICK_S) for pointer in person]
    return [
        stroke_features([stroke for pointer in view for stroke in strokes_of(pointer) if stroke.began != SCROLL])
        for view in (recorded, other_device, coarse, remote)
    ]
