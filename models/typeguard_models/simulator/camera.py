"""A pinhole camera aimed at the hands."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array

_AIM_MM = np.array([0.0, -45.0, 15.0])


@dataclass(frozen=True)
class Camera:
    azimuth_deg: float = 0
    """0 looks from the typist's side of the desk, 180 from the screen's."""
    elevation_deg: float = 75
    distance_mm: float = 480
    fps: float = 60
    width: int = 640
    height: int = 480

    @classmethod
    def random(cls, rng: np.random.Generator, fps: float | None = None) -> Self:
        azimuth = rng.choice([0, 180]) + rng.normal(0, 30)
        return cls(azimuth, rng.uniform(30, 88), rng.uniform(420, 650), fps or float(rng.choice([25, 30, 60, 100])))

    def moved(self, rng: np.random.Generator) -> Self:
        """This camera, moved up to 30 degrees round the hands, 10 up or down, and a fifth nearer or further."""
        return replace(
            self,
            azimuth_deg=self.azimuth_deg + rng.uniform(-30, 30),
            elevation_deg=self.elevation_deg + rng.uniform(-10, 10),
            distance_mm=self.distance_mm * rng.uniform(0.8, 1.2),
        )

    def project(self, points_mm: Array) -> tuple[Array, Array]:
        """(..., 2) pixels, and (...) pixels per millimetre at each point."""
        azimuth, elevation = np.radians([self.azimuth_deg, self.elevation_deg])
        level = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
        forward = level * np.cos(elevation) - [0, 0, np.sin(elevation)]
        right = np.array([np.cos(azimuth), np.sin(azimuth), 0])
        down = -level * np.sin(elevation) - [0, 0, np.cos(elevation)]
        seen = (points_mm - _AIM_MM) @ np.array([right, down, forward]).T
        zoom = 1.1 * self.width / (seen[..., 2] + self.distance_mm)
        return seen[..., :2] * zoom[..., None] + [self.width / 2, self.height / 2], zoom
