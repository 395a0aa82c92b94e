"""What every kind of recording offers, whether it is a channel or a check: its files and its recogniser."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.errors import TypeGuardError
from typeguard_weights import WEIGHTS

type Template = dict[str, Array]
"""All that is kept of one person in one set-up: numeric arrays from which no typed text can be read."""
IN_MEMORY_ONLY = "in_memory_only"
"""A template with this entry rests on so little input that the input could be read from it. It is never stored."""
_COARSE = "coarse "


def in_memory_only(template: Template, coarse: Template | None) -> Template:
    """Marks a template so. `coarse` is a form of it from which no input can be read, and is stored in its place."""
    return template | {IN_MEMORY_ONLY: np.empty(0)} | {_COARSE + name: part for name, part in (coarse or {}).items()}


def stored_form(template: Template) -> Template | None:
    """None if nothing of it may be stored yet."""
    if IN_MEMORY_ONLY not in template:
        return template
    return {name.removeprefix(_COARSE): part for name, part in template.items() if name.startswith(_COARSE)} or None


class NothingFound(TypeGuardError):
    """A file can be read, but shows no person."""


class Recogniser[R](Protocol):
    @property
    def model(self) -> str:
        """Changes whenever older templates stop being valid."""

    def enrol(self, recordings: Sequence[R]) -> Template:
        """Fits one person from their recordings alone. It uses all of them, whether or not they show typing."""

    def score(self, templates: Sequence[Template], probes: Sequence[R]) -> Array:
        """(probes, templates) finite scores on one scale for all people. Zero or more is accepted."""


class Kind(ABC):
    """Its methods import what they need when they are called, so that a kind which is not used costs nothing."""

    name: str

    @abstractmethod
    def readers(self) -> Mapping[str, Callable[[Path], Any]]:
        """By the file's suffix. Where a recording has several such files, the first suffix wins."""

    @abstractmethod
    def recogniser(self, weights: Path) -> Recogniser[Any]:
        """Loads the networks, which is slow."""

    def shows_maker(self, recording: Any) -> bool:
        """Whether a recording holds enough to say who made it."""
        return True


def load_recogniser(kind: Kind, weights: Path) -> Any:
    try:
        return kind.recogniser(weights)
    except Exception as error:  # onnxruntime's errors share no other base.
        remedy = "Reinstall TypeGuard" if weights == WEIGHTS else "Name a folder that `typeguard train` wrote"
        raise TypeGuardError(
            f"The weights in {weights} cannot be loaded ({error})", remedy, code="bad_weights"
        ) from error
