"""The owner's profile in memory."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from typeguard_daemon.channels.scoring import Device
from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.checks.face.template import OwnerFace
from typeguard_daemon.engine.setups import Setup, adding
from typeguard_daemon.errors import TypeGuardError


@dataclass(frozen=True)
class Profile:
    models: Mapping[str, str]
    """For each channel, the model that made its templates."""
    setups: tuple[Setup, ...]
    enrolment: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Stays the same until the owner enrols afresh. It ties what was learnt to the enrolment that it came from."""
    drawing: tuple[Strokes, ...] = ()
    """The examples for the drawing check. They are fitted at each check, so no change of model outdates them."""
    face: OwnerFace | None = None
    """A profile with a face may have no set-up."""

    @property
    def channels(self) -> set[str]:
        """The channels that can protect alone. The pointer, which enrols by itself, is left out."""
        return {channel for setup in self.setups if not setup.is_automatic for channel in setup.enrolled}

    @property
    def model(self) -> str:
        models = [self.models[channel] for channel in sorted(self.channels)]
        return "+".join(dict.fromkeys(models + ([self.face.model] if self.face else [])))

    def devices(self, channel: str) -> tuple[Device, ...]:
        """Newest first."""
        return tuple(setup.devices[channel] for setup in reversed(self.setups) if channel in setup.devices)

    def adding(self, other: Profile) -> Self:
        """With the first set-up of a new enrolment, which has the same models. A new face replaces the old."""
        setups = adding(self.setups, other.setups[0]) if other.setups else self.setups
        return replace(self, models={**self.models, **other.models}, setups=setups, face=other.face or self.face)

    def without(self, name: str) -> Self:
        kept = tuple(setup for setup in self.setups if setup.name != name)
        if len(kept) == len(self.setups):
            raise TypeGuardError(
                f"There is no set-up named {name[:80]!r}",
                "List them with `typeguard profile show`",
                code="no_such_setup",
            )
        if not (self.face or any(setup.sentences for setup in kept)):
            raise TypeGuardError(
                f"{name!r} is the last enrolled set-up", "Use `typeguard profile delete`", code="last_setup"
            )
        return replace(self, setups=kept)

    def as_enrolled(self) -> Self:
        setups = tuple(replace(setup, adapted={}) for setup in self.setups if setup.sentences)
        return replace(self, setups=setups, face=self.face and self.face.as_enrolled())

    def without_face(self) -> Self:
        if not any(setup.sentences for setup in self.setups):
            raise TypeGuardError(
                "The face is all that is enrolled", "Use `typeguard profile delete`", code="last_setup"
            )
        return replace(self, face=None)

    def with_drawing(self, examples: tuple[Strokes, ...]) -> Self:
        return replace(self, drawing=examples)
