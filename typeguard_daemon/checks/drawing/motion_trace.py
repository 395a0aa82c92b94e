"""From a pen's accelerometer and gyroscope readings to traces."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.drawing.motion import SENSOR_COLUMNS, Motion
from typeguard_daemon.checks.drawing.trace import (
    OUTLINE_SAMPLES,
    SAMPLES,
    Channel,
    Reading,
    Trace,
    lengths,
    means_between,
    roughness,
)

MOTION_CHANNELS = tuple(
    Channel(f"{sensor} {name}", columns, steering)
    for sensor in SENSOR_COLUMNS
    for name, columns, steering in (("reading", 3, 1.0), ("change", 3, 0.5), ("integral", 3, 1.0), ("size", 1, 0.0))
)


def motion_readings(motion: Motion) -> list[Reading]:
    spans = [sensor_spans(motion, sensor, SAMPLES) for sensor in SENSOR_COLUMNS]
    local = np.column_stack([_channels(readings) for readings in spans])
    balance = [np.log(readings.std(0) + 0.05) for readings in spans]
    overall = np.concatenate([[np.log(np.ptp(motion.t) + 0.01), *map(roughness, spans)], *balance])
    outline = local.reshape(OUTLINE_SAMPLES, -1, local.shape[1]).mean(1)
    return [Reading(outline, 1, lambda: Trace(local, overall, intricacy=1.0, box=np.zeros(0)))]


def sensor_spans(motion: Motion, sensor: str, spans: int) -> Array:
    """(spans, 3) mean readings over even spans of time, less gravity and bias, and in no unit. NaN if it is absent."""
    if sensor not in motion.sensors:
        return np.full((spans, 3), np.nan)
    if len(motion.t) == 1:
        return np.zeros((spans, 3))
    t = motion.t - motion.t[0] + 1e-6 * np.arange(len(motion.t))  # Makes repeated timestamps differ.
    readings = motion.sensors[sensor] - motion.sensors[sensor][0]
    return _unit(means_between(t, readings / (np.ptp(readings) or 1), spans))


def _unit(vectors: Array) -> Array:
    centred = vectors - vectors.mean(0)
    return np.asarray(centred / (np.sqrt(np.square(centred).sum(1).mean()) + 1e-6))


def _channels(readings: Array) -> Array:
    size = lengths(readings)[:, None]
    integral = readings.cumsum(0)
    without_drift = integral - gaussian_filter1d(integral, SAMPLES / 12, axis=0, mode="nearest")
    # Large readings are compressed, or the jolt of the pen landing would dominate the alignment.
    softened = readings / np.sqrt(size + 0.1)
    return np.column_stack([softened, _unit(np.gradient(softened, axis=0)), _unit(without_drift), np.log(size + 0.1)])
