"""The skeletons of a whole video file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from typeguard_daemon.camera.frame import Grab
from typeguard_daemon.camera.video import Video
from typeguard_daemon.channels.hands.pace import Pace
from typeguard_daemon.channels.hands.recording import Filmed, HandFrame, NoHands
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_daemon.progress import progress


def track_video(path: Path, tracker: HandTracker | None = None) -> Filmed:
    video, tracker = Video(path), tracker or HandTracker()
    grabs = progress(video.grabs(), f"Tracking {path.name}", video.frames)
    hands = Filmed.from_frames(_in_every_frame(grabs, tracker, Pace.FULL.step_s(video.fps)))
    if np.isnan(hands.joints).all():
        raise NoHands(path.name)
    return hands


def _in_every_frame(grabs: Iterable[Grab], tracker: HandTracker, step_s: float) -> Iterator[HandFrame]:
    """Tracks the frames that the daemon would, and interpolates those between."""
    last: HandFrame | None = None
    skipped: list[float] = []
    for t, retrieve in grabs:
        if last and t - last.t < step_s:
            skipped.append(t)
        elif frame := retrieve():
            hands = tracker.track(frame)
            if last:
                yield from (_between(last, hands, skipped_t) for skipped_t in skipped)
            yield hands
            last, skipped = hands, []
    if last:
        yield from (replace(last, t=t, look=None) for t in skipped)


def _between(before: HandFrame, after: HandFrame, t: float) -> HandFrame:
    """A hand that is gone by the later frame keeps its place until then."""
    share = (t - before.t) / (after.t - before.t)
    return HandFrame(t, before.joints + share * np.nan_to_num(after.joints - before.joints), before.score)
