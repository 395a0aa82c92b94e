"""Lets a hand template follow its owner, at the same pace for ever and never far from the enrolment."""

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands import fingering
from typeguard_daemon.channels.hands.description import WEIGHT
from typeguard_daemon.recognition import Template

_PACE = 0.2
_MOST_DRIFT = 0.5
"""The template moves at most this share of the way from the enrolment to what it is taught."""
_FULL_LESSON = 30  # Windows.
_ENROLLED = "enrolled_"


def as_enrolled(template: Template) -> Template:
    return template | {name: template.get(_ENROLLED + name, template[name]) for name in ("mean", "fingers")}


def adapted(template: Template, lesson: Template) -> Template:
    """The spread stays as it was enrolled, because a wider one would let more strangers in."""
    enrolled, pace = as_enrolled(template), _PACE * np.minimum(lesson["windows"] / _FULL_LESSON, 1)
    mean = _towards(template["mean"], _towards(enrolled["mean"], lesson["mean"], _MOST_DRIFT), pace[:, None])
    mean[:, WEIGHT] = enrolled["mean"][:, WEIGHT]
    taught = fingering.blend(enrolled["fingers"], lesson["fingers"], _MOST_DRIFT) * np.any(
        lesson["fingers"], 2, keepdims=True
    )
    learnt = {"mean": mean, "fingers": fingering.blend(template["fingers"], taught, _PACE)}
    return template | learnt | {_ENROLLED + name: enrolled[name] for name in learnt}


def _towards(old: Array, new: Array, share: Array | float) -> Array:
    """Moves `old` that share of the way to `new`. A feature that is NaN in either stays as it was."""
    return np.asarray(old + share * np.nan_to_num(new - old), np.float32)
