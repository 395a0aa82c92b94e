"""The inputs of the logistic regression that gives the log odds that a probe was typed by a given person."""

import math
from collections.abc import Sequence

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.keys.summary import Traits, key_count, weight_per_key
from typeguard_daemon.channels.keys.template import PARTS, learnt_share
from typeguard_daemon.recognition import Template

_CROWD_SHARE = 0.03
_SETTLED_KEYS = 300
_SHIFT_MARGIN = 0.05  # A row with shifted holds can beat the plain cosine by this much through chance alone.


class Gallery:
    """Templates made ready to be compared with. No person's cues depend on who else is in it."""

    def __init__(self, templates: Sequence[Template], cohort: Traits) -> None:
        whole = np.stack([own["summary"].sum(0) for own in templates])
        # The last row is what was learnt. Where nothing was, it repeats a part of the enrolment.
        parts = np.stack([own["summary"][[*range(PARTS), -1]] for own in templates], axis=1)
        shifted = np.stack([own["shifted"] for own in templates], axis=1)
        self._cohort, self._whole = cohort, Traits.of(whole)
        self._rows = Traits.of(np.concatenate([whole, *parts, *shifted]))
        self._crowding, self._oddness = _crowding(self._whole, cohort), _oddness(self._whole)
        self.learnt_share = np.array([*map(learnt_share, templates)], np.float32)
        self.weight_per_key = weight_per_key(whole)
        self._settled = key_count(whole) / (key_count(whole) + _SETTLED_KEYS)

    def cues(self, summaries: Array) -> Array:
        """(probes, people, cues). All are scaled by `Traits.overlap`, so typing that shows little gets even odds."""
        probes = Traits.of(summaries)
        to_rows = probes.similarity(self._rows).reshape(len(summaries), -1, len(self._settled))
        alike, to_part, to_shifted = to_rows[:, 0], to_rows[:, 1 : PARTS + 2].max(1), to_rows[:, PARTS + 2 :].max(1)
        oddness = _oddness(probes)[:, None]
        terms = (
            1,
            alike,
            self._settled,
            self._settled * alike,
            self._settled * (to_part - alike),
            np.maximum(to_shifted - alike - _SHIFT_MARGIN, 0),
            self._crowding,
            _crowding(probes, self._cohort)[:, None],
            oddness,
            self._oddness,
            (oddness - self._oddness) ** 2,
        )
        stacked = np.empty((*alike.shape, len(terms)), np.float32)
        for index, term in enumerate(terms):
            stacked[..., index] = term
        overlap = probes.overlap(self._whole)[..., None]
        return np.concatenate([stacked * overlap**0.5, stacked * overlap], axis=-1)


def _oddness(traits: Traits) -> Array:
    """How far the rhythm lies from the usual."""
    return np.asarray(np.log(traits.energy.sum(1) / traits.reliability.sum(1) + 1e-6))


def _crowding(traits: Traits, cohort: Traits) -> Array:
    """Cohort normalisation: the mean cosine to the nearest people. Matching a common rhythm is weaker evidence."""
    nearest = math.ceil(_CROWD_SHARE * len(cohort.reliability))
    likeness = np.sort(traits.similarity(cohort), axis=1)[:, ::-1]
    return np.asarray(likeness[:, :nearest].sum(1) / max(nearest, 1))
