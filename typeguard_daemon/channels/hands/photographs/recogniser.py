"""Compares photographs of hands that were taken with one camera in one light."""

from collections.abc import Sequence

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.photographs import fingers
from typeguard_daemon.channels.hands.photographs.traits import Photograph
from typeguard_daemon.recognition import Template

_SPREADS = {
    "skin": (5, 3, 2),
    "nails": 0.07,
    "knuckles": 0.05,
    "texture": 0.3,
    "size": 0.05,
    "lengths": 0.02,
    "widths": 0.07,
}
"""For each trait, about how far one person's two hands differ."""
_PATTERN_WEIGHT = 25.0
_OFFSET = -11.5  # Puts zero where owners are refused as often as strangers are accepted.
_NOTHING_TO_COMPARE = -100.0


class PhotographRecogniser:
    model = "hand-photo2"

    def enrol(self, recordings: Sequence[Photograph]) -> Template:
        """Each trait for every hand that was found. It is empty if none was."""
        hands = [hand.traits for photograph in recordings for hand in photograph.hands]
        return {name: np.array([traits[name] for traits in hands]) for name in (hands[0] if hands else ())}

    def score(self, templates: Sequence[Template], probes: Sequence[Photograph]) -> Array:
        scores = np.full((len(probes), len(templates)), _NOTHING_TO_COMPARE)
        seen, filled = self.enrol(probes), [template for template in templates if template]
        if not seen or not filled:
            return scores
        likeness = fingers.likeness(seen["patterns"], np.concatenate([template["patterns"] for template in filled]))
        by_hand = _PATTERN_WEIGHT * _means(likeness.T, [len(template["patterns"]) for template in filled]).T
        by_hand -= np.transpose([_distance(seen, template) for template in filled])
        counts = [len(probe.hands) for probe in probes if probe.hands]
        comparable = np.ix_([bool(probe.hands) for probe in probes], list(map(bool, templates)))
        scores[comparable] = _OFFSET + _means(by_hand, counts)
        return scores


def _distance(seen: Template, template: Template) -> Array:
    """One for each hand seen. The logarithms keep one odd trait, such as a painted nail, from deciding alone."""
    gaps = ((seen[name] - template[name].mean(0)) / spread for name, spread in _SPREADS.items())
    return np.asarray(sum(np.log1p(np.square(gap).mean(1)) for gap in gaps))


def _means(rows: Array, counts: Sequence[int]) -> Array:
    """The mean of each run of so many rows."""
    return np.array([run.mean(0) for run in np.split(rows, np.cumsum(counts)[:-1])])
