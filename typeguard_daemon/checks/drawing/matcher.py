"""Measures how an attempt differs from the owner's examples, and how much those differ among themselves."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.drawing.alignment import outline_distances, warp
from typeguard_daemon.checks.drawing.placement import placement_differences
from typeguard_daemon.checks.drawing.trace import Channel, Reading, Trace, centre_and_spread
from typeguard_daemon.recognition import Template

_PER_EXTRA_STROKE = 0.02
_UNLIKELY_READING = 0.025
_HANDWRITING_INTRICACY = 0.5


def best_reading(readings: Sequence[Reading], outlines: Array, strokes: Array) -> tuple[Reading, float]:
    """The reading most like the examples with these outlines and stroke counts, and its distance from the nearest."""
    distances = outline_distances(np.array([reading.outline for reading in readings]), outlines)
    extra_strokes = np.abs(np.array([[reading.strokes] for reading in readings]) - strokes)
    costs = (distances + _PER_EXTRA_STROKE * extra_strokes).mean(1)
    costs[1:] += _UNLIKELY_READING
    return readings[costs.argmin()], float(distances[costs.argmin()].min())


def _agreeing_readings(examples: Sequence[Sequence[Reading]]) -> list[Reading]:
    chosen = [readings[0] for readings in examples]
    for index, readings in enumerate(examples):
        if others := chosen[:index] + chosen[index + 1 :]:
            outlines, strokes = np.array([one.outline for one in others]), np.array([one.strokes for one in others])
            chosen[index], _ = best_reading(readings, outlines, strokes)
    return chosen


class Matcher:
    def __init__(self, channels: Sequence[Channel], usual_spread: Array) -> None:
        """`usual_spread` is how far each of `Trace.overall` strays between the tries of a typical person."""
        columns = [channel.columns for channel in channels]
        steering = np.repeat([channel.steering for channel in channels], columns)
        self._steered = np.flatnonzero(steering)
        self._steering = steering[self._steered]
        self._channel_starts = np.cumsum([0, *columns])  # The last is for the column that holds the warp's pace.
        self._usual_spread = usual_spread

    def enrol(self, examples: Sequence[Sequence[Reading]]) -> Template:
        chosen = _agreeing_readings(examples)
        local = np.array([reading.trace.local for reading in chosen], np.float32)
        overall = np.array([reading.trace.overall for reading in chosen])
        centre, spread = centre_and_spread(overall)
        held_out = [
            np.log(self._sizes(self._deviations(local[index], np.delete(local, index, 0))).mean(1) + 0.01).mean(0)
            for index in range(len(local) if len(local) > 1 else 0)
        ]
        return {
            "outlines": np.array([reading.outline for reading in chosen]),
            "strokes": np.array([reading.strokes for reading in chosen]),
            "local": local,
            "local_spread": np.mean(held_out, 0) if held_out else np.full(len(self._channel_starts), np.nan),
            "overall": centre,
            "overall_spread": spread,
            "boxes": np.array([reading.trace.box for reading in chosen]),
            "intricacy": np.array(np.median([reading.trace.intricacy for reading in chosen])),
        }

    def differences(self, template: Template, probe: Trace) -> Array:
        """One vector of measures, NaN where a channel is missing or a single example shows no spread."""
        deviations = self._deviations(probe.local, template["local"])
        count = len(deviations)
        apart = self._sizes(deviations)
        from_centre = deviations.mean(0)
        # Where the owner's examples agree, a deviation counts for more than where they scatter.
        scatter = np.sqrt(np.square(self._sizes(deviations - from_centre)).mean(0))
        scatter = scatter * np.sqrt(count / (count - 1)) if count > 1 else scatter * np.nan
        tolerance = (gaussian_filter1d(scatter, 1.5, axis=0) + scatter.mean(0)) / 2 + 0.03
        outside_envelope = np.maximum(deviations.min(0), -deviations.max(0)).clip(min=0)
        by_example = np.log(apart.mean(1) + 0.01)
        offsets = probe.overall - template["overall"]
        # A plain shape says little about who drew it, so its place and pace are used too. Handwriting needs neither.
        extras = np.r_[placement_differences(template["boxes"], probe.box), probe.overall]
        return np.concatenate([
            by_example.mean(0),
            by_example.min(0),
            np.log(apart.min(0).mean(0) + 0.01),
            np.log(self._sizes(outside_envelope).mean(0) + 0.01),
            np.log(self._sizes(from_centre.mean(0)) + 0.05),
            np.log1p(np.square(self._sizes(from_centre) / tolerance)).mean(0),
            np.log(scatter.mean(0) + 0.01),
            template["local_spread"],
            np.log1p(np.square(offsets / (template["overall_spread"] + self._usual_spread))),
            np.tanh(offsets / self._usual_spread / 8),  # Signed, since imitators err towards slow and careful.
            [np.log(count), 1 / count],
            np.where(template["intricacy"] < _HANDWRITING_INTRICACY, extras, np.nan),
        ])  # fmt: skip

    def _deviations(self, probe: Array, examples: Array) -> Array:
        """(examples, samples, columns + 1): each warped example less the probe, then the warp's pace."""
        rows = warp(probe[:, self._steered] * self._steering, examples[..., self._steered] * self._steering)
        each = np.arange(len(examples))[:, None]
        warped = (examples[each, np.floor(rows).astype(int)] + examples[each, np.ceil(rows).astype(int)]) / 2
        return np.dstack([warped - probe, np.log((2 * np.gradient(rows, axis=1) + 1) / 3)])

    def _sizes(self, deviations: Array) -> Array:
        """The last axis turned from columns into the length of each channel's vector."""
        return np.asarray(np.sqrt(np.add.reduceat(np.square(deviations), self._channel_starts, axis=-1)))
