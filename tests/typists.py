"""Simulated people for tests. `take` picks another sitting of the same person."""

import numpy as np

from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.prose import prose
from typeguard_models.simulator.render import write_video
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist


def sitting(seed, seconds, take=0, fps=30):
    return Take.lasting(typist(seed), seconds, Camera(fps=fps), np.random.default_rng([seed, take]))


def typing_video(path, seed, seconds, take=0, fps=30):
    """Motion JPEG, so `path` ends in .avi or .mkv."""
    write_video(path, sitting(seed, seconds, take, fps))
    return path


def typing_hands(seed, seconds, take=0, fps=30):
    return sitting(seed, seconds, take, fps).skeletons(np.random.default_rng(take))


def typing_keys(seed, count, take=0):
    rng = np.random.default_rng([seed, take])
    return typist(seed).type(prose(rng, count), rng)[:count]
