"""A thread that drains a camera, or plays a video as if it were one, into a bounded buffer."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Self

from typeguard_daemon.camera.device import Camera
from typeguard_daemon.camera.frame import Frame, Grab
from typeguard_daemon.camera.video import Video
from typeguard_daemon.errors import TypeGuardError

BUFFER_FRAMES = 24
_GATHER_S = 0.05  # Tracking several frames in a row keeps the processor's caches warm, which saves CPU.
_RATE_OVER_FRAMES = 60
_QUEUED_FRAMES = 4  # The most that a driver holds for OpenCV while nobody reads.
_CLOSE_WAIT_S = 0.5  # An unplugged camera can block a read for ten seconds. Its thread then ends by itself.


class Capture:
    """`source` is a camera's number, its device name as `str`, or a video's `Path`. Times are `time.monotonic()`."""

    def __init__(self, source: int | str | Path, step_s: float = 0.0) -> None:
        """A frame that comes less than `step_s` after the last one kept is skipped, and never decoded."""
        self._step_s = step_s
        self.dropped = 0
        self.error: TypeGuardError | None = None
        self._buffer: deque[Frame] = deque(maxlen=BUFFER_FRAMES)
        self._intervals_s: deque[float] = deque(maxlen=_RATE_OVER_FRAMES)
        self._changed, self._closing, self._drained = threading.Condition(), threading.Event(), False
        self._hurried = threading.Event()
        grabs = self._in_real_time(Video(source)) if isinstance(source, Path) else Camera(source).grabs()
        self._thread = threading.Thread(target=self._drain, args=(grabs,), name="capture", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.set()
        self._hurried.set()
        self._thread.join(_CLOSE_WAIT_S)

    @property
    def ended(self) -> bool:
        """The source has stopped, and its last frame has been read."""
        return self._drained and not self._buffer

    @property
    def fps(self) -> float:
        """The rate really delivered of late. Cameras report whatever they were asked for."""
        intervals_s = self._intervals_s.copy()
        return len(intervals_s) / span_s if (span_s := sum(intervals_s)) else 0.0

    def set_step(self, step_s: float) -> None:
        """Any thread may call it. A much shorter step takes effect within a few frames."""
        is_shorter, self._step_s = step_s < self._step_s / 2, step_s
        if is_shorter:
            self._hurried.set()

    def read(self, timeout: float, promptly: bool = False) -> Frame | None:
        """The oldest unread frame, or None if none comes in time. Unless read `promptly`, frames come in bursts."""
        if not (promptly or self._buffer):
            time.sleep(_GATHER_S)
        with self._changed:
            self._changed.wait_for(lambda: self._buffer or self._drained, timeout)
            return self._buffer.popleft() if self._buffer else None

    def _in_real_time(self, video: Video) -> Iterator[Grab]:
        undecoded = video.is_plain_jpeg()
        for t, retrieve in video.grabs(time.monotonic(), undecoded):
            if (wait_s := t - time.monotonic()) > 0:
                self._closing.wait(wait_s)
            yield t, retrieve

    def _drain(self, grabs: Iterator[Grab]) -> None:
        previous_t, kept_t, woke_t = None, -math.inf, -math.inf
        try:
            for t, retrieve in grabs:
                if self._closing.is_set():
                    break
                if t < woke_t:  # A video's frames from during a sleep, which a camera would have dropped.
                    continue
                if previous_t is not None:
                    self._intervals_s.append(t - previous_t)
                previous_t = t
                if t - kept_t >= self._step_s and (frame := retrieve()):
                    kept_t = t
                    self._keep(frame)
                    if self._sleep_through_step():
                        previous_t, woke_t = None, time.monotonic()
                        deque(islice(grabs, _QUEUED_FRAMES), maxlen=0)  # Discard the queue: its frames are old.
        except TypeGuardError as error:
            self.error = error
        finally:
            with self._changed:
                self._drained = True
                self._changed.notify_all()

    def _keep(self, frame: Frame) -> None:
        with self._changed:
            self.dropped += len(self._buffer) == BUFFER_FRAMES
            self._buffer.append(frame)
            self._changed.notify()

    def _sleep_through_step(self) -> bool:
        """Sleeps in place of waking for each skipped frame, and leaves time to empty the driver's queue afterwards."""
        self._hurried.clear()
        if len(self._intervals_s) < _RATE_OVER_FRAMES or self._closing.is_set() or not (fps := self.fps):
            return False
        if (sleep_s := self._step_s - (_QUEUED_FRAMES + 1) / fps) < 2 / fps:
            return False
        self._hurried.wait(sleep_s)
        return True
