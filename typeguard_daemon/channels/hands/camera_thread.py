"""The camera's thread: opens it when it is wanted, tracks hands, and reopens it when it fails."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from typeguard_daemon.camera.capture import Capture
from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.camera.picture import FROZEN, Picture
from typeguard_daemon.channels.hands.pace import Pace
from typeguard_daemon.channels.hands.recording import HandFrame
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_daemon.desktop import camera_names, process, system
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.inference import CUDA

LATE_S = 1.0
"""Frames older than this are dropped, so that under overload hands give way before keys."""
RETRY_S = 3.0
SILENT_FOR_S = 5.0
_BATCH_S = 0.1  # Waking the main thread for every frame would cost more than judging it.

_FEWEST_FRAMES, _COUNTED_OVER_S = 12, 4.0  # With fewer, the gaps between frames are too long to read typing.
_SPARSE_FRAME_WORTH = 3

STARVED = TypeGuardError(
    "Too few pictures can be tracked", "Close programs that use the processor, or add light", code="camera_slow"
)
ENDED = TypeGuardError("The video has ended", "Run it again, or use a camera", code="video_ended")
_SILENT = TypeGuardError(
    "The camera sends no pictures", "Close the program that uses it, or plug it in again", code="camera_silent"
)


class CameraThread:
    """Public attributes are written by its thread, and may be read from any."""

    def __init__(self, on_hands: Callable[[list[HandFrame]], None]) -> None:
        self._on_hands = on_hands
        self._wanted: str | None = None
        self._change = threading.Event()
        self._tracker: HandTracker | None = None
        self._pace = Pace.FULL
        self._capture: Capture | None = None
        self.loop_video = False
        self.open = False
        self._problem: TypeGuardError | None = None
        self._tracked_at: deque[float] = deque([0.0], maxlen=_FEWEST_FRAMES)
        self._closed_starved = False
        self.fps = 0.0
        self.dropped = 0
        self.picture = Picture()
        self.latest: tuple[Frame, HandFrame] | None = None
        self.provider: str | None = None
        self._shown_until = 0.0
        threading.Thread(target=self._run, name="camera", daemon=True).start()

    @property
    def problem(self) -> TypeGuardError | None:
        """What is wrong now, or was when the camera was last tried."""
        return self._problem or (STARVED if self._starved else None)

    @property
    def _starved(self) -> bool:
        return time.monotonic() - self._tracked_at[0] > _COUNTED_OVER_S if self.open else self._closed_starved

    def show(self) -> tuple[Frame, HandFrame] | None:
        """The latest picture, for a preview. Asking keeps the pictures evenly paced for the next second."""
        self._shown_until = time.monotonic() + 1
        return self.latest

    def want(self, name: str | None) -> None:
        if name != self._wanted:
            self._wanted = name
            self._change.set()

    def set_pace(self, pace: Pace) -> None:
        self._pace = pace
        self._follow_pace()

    def _follow_pace(self) -> None:
        if capture := self._capture:
            capture.set_step(self._pace.step_s(self.fps))

    def _run(self) -> None:
        while True:
            self._change.clear()
            wait_s = None
            if name := self._wanted:
                try:
                    failure = self._watch(camera_names.locate(name))
                except TypeGuardError as error:
                    failure = error.with_traceback(None)  # A traceback would keep the camera's frames alive.
                except Exception as error:  # Whatever a driver throws, keys must carry on and the camera be retried.
                    failure = TypeGuardError(
                        f"The camera failed ({type(error).__name__})", "Plug it in again", code="camera_failed"
                    )
                self._closed_starved = self._starved
                self.open, self.latest, self._capture = False, None, None
                if self.provider == CUDA:  # An open session keeps the GPU awake.
                    self._tracker = None
                if failure is None:
                    continue
                self._problem, wait_s = failure, None if failure is ENDED else RETRY_S
            self._change.wait(wait_s)

    def _watch(self, source: int | Path) -> TypeGuardError | None:
        """Runs until another camera is wanted, or gives what went wrong."""
        tracker = self._tracker = self._tracker or HandTracker()
        process.release_memory()  # Loading makes copies of the weights and frees them.
        tracker.reset()
        self.provider = tracker.provider
        picture = self.picture = Picture()
        batch: list[HandFrame] = []
        with Capture(source, self._pace.step_s(self.fps)) as capture:
            self._capture = capture
            last_frame_at = time.monotonic()
            # Opening the camera again mends nothing by itself, so a problem stands until the pictures show it gone.
            if not self._closed_starved:
                self._tracked_at.extend([last_frame_at] * _FEWEST_FRAMES)
            self.open = True
            while not self._change.is_set():
                frame = capture.read(0.5, promptly=self._pace is not Pace.FULL or time.monotonic() < self._shown_until)
                if frame is None:
                    if capture.ended and capture.error:
                        return capture.error.with_traceback(None)
                    if capture.ended and isinstance(source, Path):
                        return None if self.loop_video else ENDED
                    if capture.ended or time.monotonic() - last_frame_at > SILENT_FOR_S:
                        return _SILENT
                    continue
                last_frame_at = time.monotonic()
                picture.look(frame)
                self.fps, self.dropped = capture.fps, capture.dropped
                self._follow_pace()
                if self._problem is not FROZEN or picture.has_changed:
                    self._problem = picture.problem
                if picture.problem is FROZEN and isinstance(source, int):
                    return FROZEN
                if last_frame_at - frame.t > LATE_S:
                    continue
                is_full = (pace := self._pace) is Pace.FULL
                hands = replace(tracker.follow(frame, pace), t=system.from_monotonic(frame.t))
                self.latest = frame, hands
                self._tracked_at.extend([time.monotonic()] * (1 if is_full else _SPARSE_FRAME_WORTH))
                batch.append(hands)
                if not is_full or hands.t - batch[0].t >= _BATCH_S:
                    self._on_hands(batch)
                    batch = []
        return None
