"""Fits the step from a trained key rhythm encoder to log odds."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.gaps import SHORTEST_GAP_S
from typeguard_daemon.channels.keys.calibration import Calibration
from typeguard_daemon.channels.keys.cues import Gallery
from typeguard_daemon.channels.keys.encoder import Encoder
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.channels.keys.summary import Traits
from typeguard_daemon.channels.keys.template import template_of

_FEWEST_IN_COHORT, _MOST_FROM_A_SET = 30, 183
_COHORT_KEYS = 1000
_ENROLMENT_KEYS = (300, 1000, 1000)
_ANSWERED_KEYS = (30, 120)
_PROBE_KEYS = (6, 9, 12, 15, 18, 24, 30, 40, 50, 50, 80, 150)
_SHARE_AFTER_A_GAP = 0.3
_PEOPLE_AT_ONCE, _MOST_PEOPLE = 30, 150
_PROBES, _IMPOSTORS_A_PROBE = 1500, 4


def fit_calibration(
    encoder: Encoder, trained_on: Sequence[Sequence[Keys]], held_out: Sequence[Sequence[Keys]]
) -> Calibration:
    """Both hold data sets of people. People meet only others of their set, and each set weighs the same."""
    random = np.random.default_rng(0)
    stretches = [_stretch(random, keys, _COHORT_KEYS) for people in trained_on for keys in people[:_MOST_FROM_A_SET]]
    cohort = encoder.summaries(stretches)[: None if len(stretches) >= _FEWEST_IN_COHORT else 0]
    cues, is_genuine, weights = [], [], []
    for people in (own[:_MOST_PEOPLE] for own in held_out):
        groups = -(-len(people) // _PEOPLE_AT_ONCE)
        for group in range(groups):
            for own, genuine in _trials(random, encoder, Traits.of(cohort), people[group::groups], _PROBES // groups):
                cues.append(own)
                is_genuine += [genuine] * len(own)
                weights += [_PROBES / groups / len(own)] * len(own)
    model = LogisticRegression(alpha=0.05, solver="newton-cholesky", fit_intercept=False)
    model.fit(np.concatenate(cues).astype(np.float64), is_genuine, weights)
    return Calibration(model.coef_[0].astype(np.float32), cohort)


def _trials(
    random: np.random.Generator, encoder: Encoder, cohort: Traits, people: Sequence[Keys], count: int
) -> Iterator[tuple[Array, bool]]:
    """Cues, and whether they are genuine, from enrolling the start of each person's typing and probing the rest."""
    maker = np.arange(count) % len(people)
    is_genuine = maker[:, None] == np.arange(len(people))
    rows = [encoder.rows(keys) for keys in people]
    for most in (*_ANSWERED_KEYS, *_ENROLMENT_KEYS):
        cuts = [min(most, len(keys) // 2) for keys in people]
        templates = [
            template_of(own[:cut]) if most in _ANSWERED_KEYS else encoder.template([keys[:cut]])
            for keys, own, cut in zip(people, rows, cuts, strict=True)
        ]
        probes = [_probe(random, people[who][cuts[who] :], rows[who][cuts[who] :]) for who in maker.tolist()]
        cues = Gallery(templates, cohort).cues(np.stack(probes))
        yield cues[is_genuine], True
        yield random.choice(cues[~is_genuine], _IMPOSTORS_A_PROBE * count), False


def _probe(random: np.random.Generator, keys: Keys, rows: Array) -> Array:
    """Some start after a real pause, where people type less evenly."""
    length = random.choice(_PROBE_KEYS)
    starts = np.arange(max(len(keys) - length, 0) + 1)
    after_gap = starts[np.diff(keys.down_s, prepend=keys.down_s[0])[starts] >= SHORTEST_GAP_S]
    start = random.choice(after_gap if len(after_gap) > 5 and random.random() < _SHARE_AFTER_A_GAP else starts)
    return np.asarray(rows[start : start + length].sum(0))


def _stretch(random: np.random.Generator, keys: Keys, length: int) -> Keys:
    start = random.integers(max(len(keys) - length, 0) + 1)
    return keys[start : start + length]
