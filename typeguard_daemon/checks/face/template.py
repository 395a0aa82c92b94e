"""What is kept of a face: `looks`, (L, 128). Each is the mean embedding of one occasion, the enrolment first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.recognition import Template

MODEL = "face-1"
"""Raise this when the encoder or the alignment changes enough to move embeddings."""
SAME_PERSON = 0.47
"""The greatest distance from a look that is accepted."""
CLEARLY_ELSE = 0.62
"""The least distance from every look at which a clearly seen face is someone else's."""
MOST_ADDED_LOOKS = 4


@dataclass(frozen=True)
class OwnerFace:
    template: Template
    camera: str = ""
    """The stable name of the camera that faces the owner. Empty for the first that does not watch their hands."""
    model: str = MODEL
    """No picture is kept, so after a change of model the face must be enrolled again."""

    @property
    def added_looks(self) -> int:
        return len(self.template["looks"]) - 1

    def as_enrolled(self) -> Self:
        return replace(self, template=as_enrolled(self.template))

    def taught_as(self, other: Self) -> Self:
        """Returns `other` if it is this same enrolment with added looks, and otherwise this face unchanged."""
        return other if np.array_equal(other.template["looks"][0], self.template["looks"][0]) else self


def template_of(embeddings: Sequence[Array]) -> Template:
    return {"looks": np.mean(embeddings, 0, keepdims=True)}


def with_look(template: Template, embeddings: Sequence[Array]) -> Template:
    """Every look lets in a few more strangers, so the oldest added one gives way. The enrolment always stays."""
    looks = np.r_[template["looks"], template_of(embeddings)["looks"]]
    return {"looks": np.r_[looks[:1], looks[1:][-MOST_ADDED_LOOKS:]]}


def as_enrolled(template: Template) -> Template:
    return {"looks": template["looks"][:1]}


def distance(template: Template, embedding: Array) -> float:
    return float(np.linalg.norm(template["looks"] - embedding, axis=1).min())
