"""The tracker at the paces that save power."""

import cv2
import numpy as np
import pytest

from tests.typists import sitting
from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.channels.hands.pace import Pace
from typeguard_daemon.channels.hands.tracking.networks import LandmarkReader, PalmDetector
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_models.simulator.render import SKIN_BGR, _desk, render

TAKE = sitting(3, 0.1)
DESK = _desk(TAKE.camera)


class Scene:
    def __init__(self, monkeypatch):
        self.t, self.runs, self._tracker, self._rng = 0.0, 0, HandTracker(), np.random.default_rng(0)
        for network in (LandmarkReader, PalmDetector):
            monkeypatch.setattr(network, "__call__", self._counted(network.__call__))

    def _counted(self, call):
        def counted(*arguments):
            self.runs += 1
            return call(*arguments)

        return counted

    def show(self, image, pace, frames):
        """How many hands are seen in each frame."""
        seen = []
        for _ in range(frames):
            self.t += pace.value + 0.01
            noisy = cv2.add(image, self._rng.integers(0, 8, image.shape, np.uint8))
            seen.append(self._tracker.follow(Frame(self.t, noisy), pace).hands_seen)
        return seen


@pytest.mark.parametrize("skin", [SKIN_BGR, (55, 75, 110)])
def test_resting_hands_cost_no_network_and_their_leaving_and_return_are_seen_at_once(monkeypatch, skin):
    scene, hands = Scene(monkeypatch), next(render(TAKE, skin))
    assert scene.show(hands, Pace.FULL, 8)[-1] == 2
    scene.runs = 0
    assert scene.show(hands, Pace.TRUSTING, 4) + scene.show(hands, Pace.WATCHING, 8) == [2] * 12
    assert scene.runs == 0
    assert scene.show(DESK, Pace.WATCHING, 1) == [0]
    scene.runs = 0
    assert scene.show(DESK, Pace.READY, 20) == [0] * 20
    assert scene.runs == 0
    assert scene.show(hands, Pace.READY, 1) == [2]
