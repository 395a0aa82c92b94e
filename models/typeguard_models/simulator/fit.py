"""Fits the simulator's constants to real hands: `python -m typeguard_models.simulator.fit DATA`."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import typer
from scipy.optimize import least_squares

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.recording import FINGERTIPS, KNUCKLES, WRIST, Hands, read_hands
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.fit_spread import MEASURES, fit_days, real_measures, simulated_measures
from typeguard_models.simulator.realism import FITTED, Realism, fitted
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist

STATISTICS = ("knuckle jitter", "palm flex, 0.5 s", "tips, 0.1 s", "tips, 0.3 s", "tips, 2 s", "wrist, 2 s")
_MOTION = {"lift": 1.2, "wander_mm": 1.5, "fidget": 0.05, "jitter": 0.005, "sway": 0.01}
_FINGER_LENGTH_SPREAD = 0.023  # `typist` also varies finger length by itself, which adds this to the spread of size.
_PULL_TO_START = 0.25  # Six statistics barely determine five constants, so each is pulled towards its start.


def statistics(hands: Hands) -> Array:
    """Median movements in palm lengths, for a 30 fps recording."""
    wrist, knuckles = hands.joints[:, :, [WRIST]], hands.joints[:, :, KNUCKLES]
    tips = hands.joints[:, :, FINGERTIPS] - wrist
    moves = [
        np.diff(knuckles, 2, axis=0),
        np.diff(knuckles[15:] - knuckles[:-15], axis=2),
        *(tips[lag:] - tips[:-lag] for lag in (3, 9, 60)),
        wrist[60:] - wrist[:-60],
    ]
    palm, *lengths = (np.nanmedian(np.linalg.norm(move, axis=-1)) for move in (knuckles - wrist, *moves))
    return np.asarray(np.array(lengths) / palm)


def simulated_statistics(realism: Realism) -> Array:
    rng, camera = np.random.default_rng(0), Camera(fps=30)
    takes = [Take.lasting(typist(seed), 15, camera, rng, realism) for seed in range(12)]
    return np.asarray(np.median([statistics(take.skeletons(rng)) for take in takes], axis=0))


def _fit_motion(real: Array) -> Realism:
    def changed(log_change: Array) -> Realism:
        values = np.array(list(_MOTION.values())) * np.exp(log_change)
        return replace(fitted(), **dict(zip(_MOTION, values.round(5).tolist(), strict=True)))

    def misfit(log_change: Array) -> Array:
        return np.asarray(np.r_[np.log(simulated_statistics(changed(log_change)) / real), _PULL_TO_START * log_change])

    return changed(least_squares(misfit, np.full(len(_MOTION), 0.1), diff_step=0.2, max_nfev=12).x)


def _save(realism: Realism) -> None:
    FITTED.write_text(json.dumps(asdict(realism), indent=2) + "\n", encoding="utf-8")
    fitted.cache_clear()
    typist.cache_clear()


def main(data: Path, motion: bool = True) -> None:
    """DATA holds hands-typing and hands-shrec. --no-motion keeps the constants of motion within a sitting."""
    moves = np.median([statistics(read_hands(path)) for path in (data / "hands-typing").rglob("*.hands.npz")], axis=0)
    changes, size_spread = real_measures(data)
    _save(replace(fitted(), size_spread=round((size_spread**2 - _FINGER_LENGTH_SPREAD**2) ** 0.5, 4)))
    _save(fit_days(_fit_motion(moves) if motion else fitted(), changes))
    simulated = np.r_[simulated_statistics(fitted()), simulated_measures(fitted())]
    for name, target, reached in zip(STATISTICS + MEASURES, np.r_[moves, changes], simulated, strict=True):
        print(f"{name:20} real {target:.4f}  simulated {reached:.4f}")


if __name__ == "__main__":
    typer.run(main)
