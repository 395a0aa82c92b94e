"""Fits the step from a trained pointer encoder to log odds."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.pointer.calibration import Calibration
from typeguard_daemon.channels.pointer.encoder import Encoder
from typeguard_daemon.channels.pointer.habits import HABIT_DRIFT
from typeguard_daemon.channels.pointer.strokes import strokes_of
from typeguard_daemon.channels.pointer.template import template_of
from typeguard_models.training.pointer_people import Person

_PROBE_STROKES = (20, 40, 100)


def fit_calibration(encoder: Encoder, learnt_drift: Array, held_out: Sequence[Sequence[Person]]) -> Calibration:
    """`held_out` holds data sets of people. People meet only others of their set, and each set weighs the same."""
    plain = Calibration(np.r_[learnt_drift, HABIT_DRIFT], 0, 1)
    groups = [group for people in held_out for group in _ratios(encoder, plain, people)]
    sizes = [len(ratios) for ratios in groups]
    model = LogisticRegression(alpha=0.01).fit(
        np.concatenate(groups)[:, None],
        np.repeat([True, False] * len(held_out), sizes),
        np.repeat(1000 / np.array(sizes), sizes),
    )
    return Calibration(plain.usual_drift, float(model.intercept_[0]), float(model.coef_[0, 0]))


def _ratios(encoder: Encoder, plain: Calibration, people: Sequence[Person]) -> tuple[Array, Array]:
    """Owners' and strangers' ratios, from enrolling the later half of the recordings and probing with the earlier."""
    templates, probes, maker = [], [], []
    for index, person in enumerate(people):
        rows = [encoder.rows(strokes_of(pointer)) for pointer in person]
        earlier, later = np.concatenate(rows[: len(rows) // 2]), np.concatenate(rows[len(rows) // 2 :])
        templates.append(template_of(later, plain.usual_drift))
        own = [part.sum(0) for size in _PROBE_STROKES for part in np.array_split(earlier, len(earlier) // size or 1)]
        probes += own
        maker += [index] * len(own)
    ratios = plain.log_odds(np.array(probes), templates)
    is_own = np.array(maker)[:, None] == np.arange(len(people))
    return ratios[is_own], ratios[~is_own]
