"""What the engine knows of the owner: a set-up for each desk, camera and keyboard."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.scoring import Device
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import Template, stored_form

MAX_SETUPS = 12
GROWN = 300
"""A set-up stops being provisional once it has learnt this many pieces of evidence, which is about 900 keys."""
_PRICE_OF_ANSWER, _PRICE_OF_THINNESS, _PRICE_OF_MANY = 0.5, 2.0, 1.0
Templates = Mapping[str, Template]
"""By channel."""


@dataclass(frozen=True)
class Setup:
    name: str
    enrolled: Templates
    adapted: Templates = field(default_factory=dict)
    sentences: tuple[Any, ...] = ()
    """The prompted recordings of every channel. A set-up that was learnt from everyday input has none."""
    devices: Mapping[str, Device] = field(default_factory=dict)
    created: float = field(default_factory=time.time)
    pieces: int | None = None
    """For a set-up that began with the answer "that was me", how many pieces of evidence it has learnt from."""
    unused_s: float = 0.0
    """For a provisional set-up, how long the engine has run since it last recognised the owner."""
    own_model: str = ""
    """For a set-up that enrols by itself, the model that made it. It has one auxiliary channel and one device."""
    gathered: Array | None = None
    """For a set-up that enrols by itself, its (N, D) samples, until there are enough for a template."""

    @property
    def is_automatic(self) -> bool:
        return bool(self.own_model)

    @property
    def templates(self) -> Templates:
        return {**self.enrolled, **self.adapted}

    @property
    def is_answered(self) -> bool:
        return self.pieces is not None

    @property
    def is_provisional(self) -> bool:
        return self.pieces is not None and self.pieces < GROWN

    @property
    def is_stored(self) -> bool:
        """False while a template rests on so few keys that nothing of it may be stored."""
        return all(stored_form(template) is not None for template in self.enrolled.values())


def storable(setups: Sequence[Setup]) -> list[Setup]:
    """The set-ups as they may be saved. A template with no stored form is left out, as is a set-up left empty."""
    kept = [replace(s, enrolled={n: f for n, t in s.enrolled.items() if (f := stored_form(t))}) for s in setups]
    return [stored for stored, whole in zip(kept, setups, strict=True) if stored.enrolled or not whole.enrolled]


def prices(setups: Sequence[Setup]) -> list[float]:
    """The log odds that a match with each set-up must exceed. Every added set-up gives strangers one more chance."""
    many = _PRICE_OF_MANY * math.log(max(1, sum(setup.is_answered for setup in setups)))
    return [
        0.0 if setup.pieces is None else _PRICE_OF_ANSWER + many + _PRICE_OF_THINNESS * max(0, 1 - setup.pieces / GROWN)
        for setup in setups
    ]


def name_for_answer() -> str:
    """The date is what lets the owner tell which lock a set-up came from."""
    today = date.today()
    return f"That was me, {today.day} {today:%B}"


def adding(setups: tuple[Setup, ...], new: Setup) -> tuple[Setup, ...]:
    """A name that is taken gets a number."""
    if len(setups) >= MAX_SETUPS:
        cause = f"The profile already holds {MAX_SETUPS} set-ups"
        raise TypeGuardError(cause, "Remove one with `typeguard profile remove NAME`", code="too_many_setups")
    taken = {held.name for held in setups}
    names = (new.name, *(f"{new.name} ({number})" for number in range(2, MAX_SETUPS + 2)))
    return *setups, replace(new, name=next(name for name in names if name not in taken))
