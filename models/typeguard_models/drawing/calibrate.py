"""Fits the calibration that ships, on validation people only."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.drawing.calibration import Calibration, terms
from typeguard_daemon.checks.drawing.matcher import Matcher, best_reading
from typeguard_daemon.checks.drawing.motion import SENSOR_COLUMNS
from typeguard_daemon.checks.drawing.motion_trace import MOTION_CHANNELS, motion_readings
from typeguard_daemon.checks.drawing.stroke_trace import STROKE_CHANNELS, stroke_readings
from typeguard_daemon.checks.drawing.trace import Channel, centre_and_spread
from typeguard_daemon.progress import progress
from typeguard_models.drawing.derived_motion import derive_writer, only_sensor
from typeguard_models.drawing.people import SPEEDS, Split, read_doodles, read_writers, without_pen
from typeguard_models.drawing.trials import Claim, Trial, doodle_trials, signature_trials

_SHARE_OF_LOSS = {Claim.OWNER: 1.0, Claim.IMITATOR: 1.0, Claim.OTHER_DRAWING: 0.1}
_RULES_AT_INTRICACY = {"doodles": 0.55, "signatures": 0.85}
_PENALTY = 4e-3
_CLIPPED_PERCENT = 0.5
_REACH_MARGIN = 1.4


@dataclass(frozen=True)
class Practice:
    """The outcome of many trials: `rows` holds one entry per attempt under each name."""

    usual_spread: Array
    rows: dict[str, Array]

    @classmethod
    def run(cls, channels: Sequence[Channel], sets: Mapping[str, Sequence[Trial]]) -> Self:
        trials = [(name, trial) for name, group in sets.items() for trial in group]
        galleries = (np.array([readings[0].trace.overall for readings in trial.gallery]) for _, trial in trials)
        usual_spread = np.nanmean([centre_and_spread(overall)[1] for overall in galleries if len(overall) >= 5], axis=0)
        matcher = Matcher(channels, usual_spread)
        rows = []
        for name, trial in progress(trials, "Matching"):
            template = matcher.enrol(trial.gallery)
            for attempt in trial.attempts:
                reading, distance = best_reading(attempt.readings, template["outlines"], template["strokes"])
                rows.append({
                    "differences": matcher.differences(template, reading.trace).astype(np.float32),
                    "intricacy": np.float32(template["intricacy"]),
                    "distance": distance,
                    "claim": attempt.claim,
                    "set": name,
                    "people": [f"{name}/{trial.owner}", f"{name}/{attempt.author}"],
                })  # fmt: skip
        return cls(usual_spread, {column: np.array([row[column] for row in rows]) for column in rows[0]})

    def without(self, people: Collection[str]) -> Self:
        """Drops every attempt by or against these people, each named as set/person."""
        kept = ~np.isin(self.rows["people"], list(people)).any(axis=1)
        return replace(self, rows={column: values[kept] for column, values in self.rows.items()})

    def calibration(self) -> Calibration:
        """A model for each set, since what gives away an imitator of a plain shape says little about a forger."""
        differences, intricacy, claim = self.rows["differences"], self.rows["intricacy"], self.rows["claim"]
        sets = {name: own for name in _RULES_AT_INTRICACY if (own := self.rows["set"] == name).any()}
        models = [_fit(differences[own], claim[own]) for own in sets.values()]
        low, high, mean, scale, weights = map(np.array, zip(*models, strict=True))
        rules_at = np.array([_RULES_AT_INTRICACY[name] for name in sets])
        unbounded = Calibration(self.usual_spread, low, high, mean, scale, weights, rules_at, reach=np.array(np.inf))
        owners = np.flatnonzero(claim == Claim.OWNER)
        accepted = [row for row in owners if unbounded.log_odds(differences[row], intricacy[row]) > 0]
        # The furthest 1% are tries in another stroke order. A limit wide enough for them would refuse no drawing.
        return replace(unbounded, reach=np.array(_REACH_MARGIN * np.percentile(self.rows["distance"][accepted], 99)))


def _fit(differences: Array, claim: Array) -> tuple[Array, ...]:
    """One model's low, high, mean, scale and weights."""
    differences = np.where(np.isnan(differences).all(0), 0, differences)  # What a set never shows gets no weight.
    low, high = np.nanpercentile(differences, [_CLIPPED_PERCENT, 100 - _CLIPPED_PERCENT], axis=0).astype(np.float32)
    clipped = differences.clip(low, high)
    mean, scale = np.nanmean(clipped, axis=0), np.nanstd(clipped, axis=0) + 1e-3
    # Owners and imitators count equally, which puts zero near the equal error rate.
    weight = (np.array([_SHARE_OF_LOSS[kind] for kind in Claim]) / np.bincount(claim))[claim]
    model = LogisticRegression(alpha=_PENALTY * weight.sum(), fit_intercept=False, max_iter=500)
    model.fit(terms(differences, low, high, mean, scale), claim == Claim.OWNER, sample_weight=weight)
    return low, high, mean, scale, model.coef_[0]


def stroke_practice(data: Path) -> Practice:
    rng = np.random.default_rng(0)
    writers = read_writers(data, Split.VALIDATION)
    doodles = (read_doodles(data, Split.VALIDATION, speed) for speed in SPEEDS)
    devices = writers, [writer.map(without_pen) for writer in writers]
    sets = {
        "doodles": [trial for group in doodles for trial in doodle_trials(group, stroke_readings, rng)],
        "signatures": [trial for group in devices for trial in signature_trials(group, stroke_readings, rng)],
    }
    return Practice.run(STROKE_CHANNELS, sets)


def motion_practice(data: Path) -> Practice:
    rng = np.random.default_rng(0)
    writers = [derive_writer(writer) for writer in read_writers(data, Split.VALIDATION)]
    devices = writers, *([only_sensor(writer, sensor) for writer in writers] for sensor in SENSOR_COLUMNS)
    trials = [trial for group in devices for trial in signature_trials(group, motion_readings, rng)]
    return Practice.run(MOTION_CHANNELS, {"signatures": trials})
