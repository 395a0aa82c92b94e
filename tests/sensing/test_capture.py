import subprocess
import time

import cv2
import numpy as np
import pytest

from tests import needs
from tests.typists import typing_video
from typeguard_daemon.camera.capture import BUFFER_FRAMES, Capture
from typeguard_daemon.camera.frame import Frame, JpegFrame
from typeguard_daemon.camera.video import Video
from typeguard_daemon.errors import TypeGuardError


def drain(capture):
    return list(iter(lambda: capture.read(30), None))


def test_a_video_plays_at_its_own_rate_and_every_frame_is_read_or_counted(tmp_path):
    video = typing_video(tmp_path / "clip.avi", 1, 0.3, fps=100)
    with Capture(video) as capture:
        frames = drain(capture)
    assert capture.ended
    assert len(frames) + capture.dropped == Video(video).frames
    assert capture.fps == pytest.approx(100, rel=0.01)


def test_a_slow_reader_loses_the_oldest_frames(tmp_path):
    video = typing_video(tmp_path / "clip.avi", 1, 0.3, fps=100)
    surplus, deadline = Video(video).frames - BUFFER_FRAMES, time.monotonic() + 30
    with Capture(video) as capture:
        while capture.dropped < surplus and time.monotonic() < deadline:
            time.sleep(0.05)
        frames = drain(capture)
    assert (len(frames), capture.dropped) == (BUFFER_FRAMES, surplus)
    differences = [cv2.absdiff(frames[-1].image, frame.image).mean() for frame in Video(video)]
    assert np.argmin(differences) == len(differences) - 1


class SlowWebcam:
    """Agrees to any mode, and delivers ten frames at 20 fps at most."""

    def __init__(self, backend="MSMF"):
        self.backend, self.asked, self.left, self.released = backend, {}, 10, False

    def isOpened(self):
        return True

    def getBackendName(self):
        return self.backend

    def get(self, setting):
        return self.asked[setting]

    def set(self, setting, value):
        self.asked[setting] = value
        return True

    def grab(self):
        time.sleep(0.05)
        self.left -= 1
        return self.left >= 0

    def retrieve(self):
        image = np.full((480, 640, 3), (40, 90, 200), np.uint8)
        return True, image if self.asked.get(cv2.CAP_PROP_CONVERT_RGB, 1) else cv2.imencode(".jpg", image)[1][None]

    def release(self):
        self.released = True


def test_a_cameras_rate_is_measured_and_not_believed(monkeypatch):
    webcam = SlowWebcam()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
    with Capture(0) as capture:
        assert len(drain(capture)) == 10
    assert webcam.asked[cv2.CAP_PROP_FPS] == 100
    assert next(iter(webcam.asked)) == cv2.CAP_PROP_FOURCC
    assert 0 < capture.fps < 21
    assert webcam.released


@pytest.mark.parametrize(("backend", "kind"), [("V4L2", JpegFrame), ("MSMF", Frame)])
def test_motion_jpeg_is_taken_undecoded_only_from_v4l2(monkeypatch, backend, kind):
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: SlowWebcam(backend))
    with Capture(0) as capture:
        frame = capture.read(30)
    assert type(frame) is kind
    assert frame.image[240, 320] == pytest.approx((40, 90, 200), abs=2)


class QueueingWebcam(SlowWebcam):
    """At 100 fps. Like a V4L2 driver, it fills four buffers while nobody reads, and then drops frames."""

    def __init__(self):
        super().__init__()
        self.queue, self.made_t, self.grabs = [], time.monotonic(), 0

    def grab(self):
        self.grabs += 1
        if not self.queue:
            time.sleep(max(0, self.made_t + 0.01 - time.monotonic()))
        while self.made_t + 0.01 <= time.monotonic():
            self.made_t += 0.01
            self.queue = [*self.queue, self.made_t][:4]
        self.taken_t = self.queue.pop(0) if self.queue else self.made_t
        return True

    def retrieve(self):
        return True, np.array([[self.taken_t]])


def test_a_long_step_is_slept_through_and_gives_no_stale_frame(monkeypatch):
    webcam = QueueingWebcam()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
    with Capture(0, step_s=0.7) as capture:
        frames = [capture.read(30) for _ in range(3)]
        grabs = webcam.grabs
        frames.append(capture.read(30))
        assert webcam.grabs - grabs < 20
        capture.set_step(600)
        capture.set_step(0)
        frames += [capture.read(30) for _ in range(5)]
    assert max(frame.t - frame.image.item() for frame in frames) < 0.35


@pytest.mark.parametrize(
    ("options", "is_plain"),
    [(["-c", "copy"], True), (["-c:v", "mpeg4"], False), (["-c", "copy", "-metadata:s:v", "rotate=180"], False)],
)
def test_a_video_is_played_undecoded_only_if_that_gives_the_same_pictures(tmp_path, options, is_plain):
    source, video = typing_video(tmp_path / "clip.avi", 1, 0.1), tmp_path / "other.mov"
    subprocess.run([needs.program("ffmpeg"), "-v", "error", "-i", source, *options, video], check=True)
    with Capture(video) as capture:
        frame = capture.read(30)
    assert isinstance(frame, JpegFrame) == is_plain


def test_a_missing_camera_is_an_error(tmp_path):
    with pytest.raises(TypeGuardError, match="cannot be opened"):
        Capture(str(tmp_path / "video9"))
