"""Runs the real tracker on rendered typing. That gives its systematic errors, which added noise cannot imitate."""

from collections.abc import Iterable, Iterator

from typeguard_daemon.arrays import Image
from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.channels.hands.recording import HandFrame
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_models.simulator.render import render
from typeguard_models.simulator.take import Take


def film(
    take: Take, tracker: HandTracker, start_s: float = 0, images: Iterable[Image] | None = None
) -> Iterator[HandFrame]:
    """If `images` are given, they are tracked in place of the take's own rendering."""
    return map(tracker.track, map(Frame, (take.t + start_s).tolist(), images or render(take), strict=False))
