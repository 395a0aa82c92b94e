"""How far the camera's view has changed, as the hands show it. Points are complex, in the recording's unit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.sitting import unseen

_SHIFT_WEIGHT = 0.3  # Another typist shifts the hands more than they turn or scale the pair.
_BEYOND_AGREEMENT = 1.6  # The parts are noisy, so the change that they agree on understates the true one.


def as_points(joints: Array) -> Array:
    """(2, N, 3) places from a window, whose first hand is mirrored, to (2, N) points of the picture."""
    return np.asarray(joints[..., 0] * [[-1], [1]] + 1j * joints[..., 1])


@dataclass(frozen=True)
class ViewChange:
    """A camera that moves turns and scales each hand, and the line between them, alike. Other hands seldom do."""

    factor: complex
    """The turn and zoom that fit the joints best, as one number to multiply by. It is near 1 unless they agree."""
    turn: float
    """Radians, as far as both hands and the line between them agree."""
    zoom: float
    """The logarithm of the change in scale, as far as the same three agree."""
    shift: float
    """Hand lengths."""

    @classmethod
    def between(cls, before: Array, after: Array, hand_length: float) -> Self:
        """Both are (2, 21)."""
        before, after = before + 0 * after, after + 0 * before  # Only the joints that are seen both times.
        line = _log_factor(unseen.mean(before, 1), unseen.mean(after, 1))
        parts = np.array([*map(_log_factor, before, after, strict=False), line])
        turn, zoom = _agreed(parts.imag), _agreed(parts.real)
        best = complex(np.nan_to_num(_log_factor(before, after)))
        # For `factor`, only the two hands' mean must agree with the line. Otherwise a slight turn would be missed.
        on_average = np.array([unseen.mean(parts[:2]), line])
        most = _BEYOND_AGREEMENT * np.array([_agreed(on_average.real), _agreed(on_average.imag)])
        factor = np.exp(complex(*np.clip([best.real, best.imag], -most, most)))
        return cls(complex(factor), turn, zoom, _shift(before, after, hand_length))

    @property
    def amount(self) -> float:
        """Turn, zoom and shift as one figure, in about radians. Another typist at the same desk gives about 0.02."""
        return float(np.linalg.norm([self.turn, self.zoom, _SHIFT_WEIGHT * self.shift]))


def _log_factor(before: Array, after: Array) -> complex:
    """The logarithm of the number that best maps points onto others, about their means. NaN for under two points."""
    both = np.isfinite(before + after)
    old, new = (points[both] - unseen.mean(points[both]) for points in (before, after))
    product = np.vdot(old, new)
    return complex(np.log(product / np.vdot(old, old))) if product else complex(np.nan, np.nan)


def _agreed(changes: Array) -> float:
    """The size of the least of them, or zero if their signs differ. With one hand in view, only that one counts."""
    seen = changes[np.isfinite(changes)]
    return float(max(seen.min(), -seen.max(), 0)) if len(seen) else 0.0


def _shift(before: Array, after: Array, hand_length: float) -> float:
    return float(np.nan_to_num(abs(complex(unseen.mean((after - before).ravel()))) / hand_length))
