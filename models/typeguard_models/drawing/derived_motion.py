"""What an instrumented pen might have felt while writing a tablet's strokes. Derived, not recorded."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from typeguard_daemon.checks.drawing.motion import Motion
from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.checks.drawing.trace import resample
from typeguard_models.drawing.people import Writer

RATE_HZ = 100
_METRES_PER_UNIT = 1e-5  # Assumed: it makes the median signature about 6 cm wide.
_RADIANS_PER_UNIT = np.pi / 1800
_GRAVITY = 9.81
_LONGEST_S = 60
_NOISE = {"accelerometer": 0.05, "gyroscope": 0.02}  # m/s² and rad/s


def derive_motion(strokes: Strokes, rng: np.random.Generator) -> Motion:
    """The tip's acceleration with gravity, and the barrel's rate of turn, both in the pen's own frame."""
    t = np.maximum.accumulate(strokes.t)
    samples = int(np.clip(np.ptp(t), 0.05, _LONGEST_S) * RATE_HZ)
    angles = np.column_stack([strokes.pen["azimuth"], strokes.pen["altitude"]]) * _RADIANS_PER_UNIT
    pose = resample(t, np.column_stack([strokes.xy * _METRES_PER_UNIT, np.unwrap(angles, axis=0)]), samples)
    # The tablet rounds its readings, and without smoothing that noise would swamp the derivatives.
    pose = gaussian_filter1d(pose, 1.5, axis=0, mode="nearest")
    rate = np.gradient(pose, 1 / RATE_HZ, axis=0)
    (sin_az, sin_alt), (cos_az, cos_alt) = np.sin(pose[:, 2:].T), np.cos(pose[:, 2:].T)
    barrel = np.column_stack([cos_alt * cos_az, cos_alt * sin_az, sin_alt])
    sideways = np.column_stack([-sin_az, cos_az, np.zeros(samples)])
    pen_axes = np.stack([sideways, np.cross(barrel, sideways), barrel], axis=1)
    on_the_desk = {
        "accelerometer": np.column_stack([np.gradient(rate[:, :2], 1 / RATE_HZ, axis=0), np.full(samples, _GRAVITY)]),
        "gyroscope": np.outer(rate[:, 2], [0, 0, 1]) - rate[:, 3:] * sideways,
    }
    sensors = {
        sensor: np.einsum("nij,nj->ni", pen_axes, vectors) + rng.normal(0, _NOISE[sensor], vectors.shape)
        for sensor, vectors in on_the_desk.items()
    }
    return Motion(np.arange(samples) / RATE_HZ, sensors)


def derive_writer(writer: Writer[Strokes]) -> Writer[Motion]:
    rng = np.random.default_rng(int(writer.name))
    return writer.map(lambda strokes: derive_motion(strokes, rng))


def only_sensor(writer: Writer[Motion], sensor: str) -> Writer[Motion]:
    return writer.map(lambda motion: Motion(motion.t, {sensor: motion.sensors[sensor]}))
