"""Takes camera frames until there is a verdict, within a fixed amount of work."""

import math
from pathlib import Path

from typeguard_daemon.arrays import Image
from typeguard_daemon.checks.face.networks import kept_networks
from typeguard_daemon.checks.face.verdict import Verdict, judge
from typeguard_daemon.checks.face.view import View, view_of
from typeguard_daemon.recognition import Template
from typeguard_weights import WEIGHTS

VIEW_STEP_S = 0.2
"""Frames that are closer together show the same blink or blur, and would not be separate evidence."""
_MOST_VIEWS, _MOST_LIT_VIEWS, _MOST_EMBEDDINGS = 10, 5, 7
_THOROUGH_VIEWS = (3, 5)
"""The lit views that are also searched for an owner in the background. A verdict against the owner needs three."""


class Glance:
    def __init__(self, template: Template, weights: Path = WEIGHTS) -> None:
        self._template, self._networks = template, kept_networks(weights)
        self._last_t = -math.inf
        self.views: list[View] = []

    def add(self, t: float, frame: Image) -> None:
        """Offer every frame, with its time in seconds. One that is taken blocks for tens of milliseconds."""
        if round(t - self._last_t, 3) >= VIEW_STEP_S and not self.done:
            self._last_t = t
            self.views.append(view_of(self._networks, frame, thorough=self._lit_views + 1 in _THOROUGH_VIEWS))

    @property
    def verdict(self) -> Verdict:
        """Act on it once `done`, or when the camera gives no more frames."""
        return judge(self._template, self.views)

    @property
    def done(self) -> bool:
        """A glance ends early only when it finds the owner, so that every frame is tried before any other verdict."""
        return (
            self.verdict == Verdict.OWNER
            or len(self.views) >= _MOST_VIEWS
            or self._lit_views >= _MOST_LIT_VIEWS
            or sum(face.embedding is not None for view in self.views for face in view.faces) >= _MOST_EMBEDDINGS
        )

    @property
    def _lit_views(self) -> int:
        return sum(not view.blind for view in self.views)
