"""A thread that drains a camera, or plays a video as if it were one, into a bounded buffer."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from typeguard_daemon.camera.device import Camera
from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.camera.video import Video
from typeguard_daemon.errors import TypeGuardError

BUFFER_FRAMES = 24
_GATHER_S = 0.05  # Frames tracked back to back find warm caches, and take about a fifth less CPU.
_RATE_OVER_FRAMES = 60
_CLOSE_WAIT_S = 0.5  # An unplugged camera can block a read for ten seconds. Its thread then ends by itself.


class Capture:
    """`source` is a camera's number, its device name as `str`, or a video's `Path`. Times are `time.monotonic()`."""

    def __init__(self, source: int | str | Path, step_s: float = 0.0) -> None:
        """A frame that comes less than `step_s` after the last one kept is skipped, which saves decoding it."""
        self.dropped = 0
        self.error: TypeGuardError | None = None
        self._buffer: deque[Frame] = deque(maxlen=BUFFER_FRAMES)
        self._times: deque[float] = deque(maxlen=_RATE_OVER_FRAMES)
        self._changed, self._closing, self._drained = threading.Condition(), threading.Event(), False
        frames = self._in_real_time(Video(source, step_s)) if isinstance(source, Path) else Camera(source, step_s)
        self._thread = threading.Thread(target=self._drain, args=(frames,), name="capture", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(_CLOSE_WAIT_S)

    @property
    def ended(self) -> bool:
        """The source has stopped, and its last frame has been read."""
        return self._drained and not self._buffer

    @property
    def fps(self) -> float:
        """The rate really delivered of late. Cameras report whatever they were asked for."""
        with self._changed:
            span_s = self._times[-1] - self._times[0] if self._times else 0
            return (len(self._times) - 1) / span_s if span_s else 0.0

    def read(self, timeout: float, promptly: bool = False) -> Frame | None:
        """The oldest unread frame, or None if none comes in time. Unless read `promptly`, frames come in bursts."""
        if not (promptly or self._buffer):
            time.sleep(_GATHER_S)
        with self._changed:
            self._changed.wait_for(lambda: self._buffer or self._drained, timeout)
            return self._buffer.popleft() if self._buffer else None

    def _in_real_time(self, video: Video) -> Iterator[Frame]:
        start = None
        for frame in video:
            start = time.monotonic() - frame.t if start is None else start
            self._closing.wait(start + frame.t - time.monotonic())
            yield Frame(start + frame.t, frame.image)

    def _drain(self, frames: Iterable[Frame]) -> None:
        try:
            for frame in frames:
                if self._closing.is_set():
                    break
                with self._changed:
                    self.dropped += len(self._buffer) == BUFFER_FRAMES
                    self._buffer.append(frame)
                    self._times.append(frame.t)
                    self._changed.notify()
        except TypeGuardError as error:
            self.error = error
        finally:
            with self._changed:
                self._drained = True
                self._changed.notify_all()
