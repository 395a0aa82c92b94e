"""Videos for the benchmarks, and MediaPipe's time on them. Needs ffmpeg."""

import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from typeguard_daemon.arrays import Array, Image
from typeguard_daemon.camera.video import Video

FPS = 100
_WIDTH, _HEIGHT = 640, 480
_LOOP_S = 8
_NOISE = 8  # Grey levels. With it a frame takes about 55 kB, and the time to decode one depends on that.
_AS_A_WEBCAM = [cv2.IMWRITE_JPEG_QUALITY, 85, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422]
_PEER = Path(__file__).with_name("peer.py")


def run_json(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def run_peer(peer_python: Path, video: Path, *skeletons: Path) -> Any:
    return run_json(peer_python, _PEER, video, *skeletons)


class Webcam:
    """Real typing as a fast webcam would send it: Motion JPEG with sensor noise, at 640x480 and 100 fps."""

    def __init__(self, clip: Path) -> None:
        video, self._rng = Video(clip), np.random.default_rng(0)
        self._noise = self._rng.integers(0, _NOISE, (_HEIGHT + 64, _WIDTH, 3), np.uint8)
        jpegs = [self._encoded(_fitted(frame.image)) for frame in takewhile(lambda frame: frame.t < _LOOP_S, video)]
        # It plays there and back, so that the hands never jump.
        self._typing, self._fps = jpegs + jpegs[::-1], video.fps
        self._blurred = np.asarray(cv2.blur(_fitted(next(iter(video)).image), (301, 301)), np.uint8)

    def typing(self, seconds: float) -> Iterator[Array]:
        return (self._typing[int(at * self._fps / FPS) % len(self._typing)] for at in range(round(seconds * FPS)))

    def no_hands(self, seconds: float) -> Iterator[Array]:
        jpegs = [self._encoded(self._blurred) for _ in range(37)]
        return (jpegs[at % len(jpegs)] for at in range(round(seconds * FPS)))

    def _encoded(self, image: Image) -> Array:
        return cv2.imencode(".jpg", cv2.add(image, self._noise[self._rng.integers(64) :][:_HEIGHT]), _AS_A_WEBCAM)[1]


def _fitted(image: Image) -> Image:
    scale = min(_HEIGHT / image.shape[0], _WIDTH / image.shape[1])
    image = np.asarray(cv2.resize(image, None, fx=scale, fy=scale))
    below, beside = _HEIGHT - image.shape[0], _WIDTH - image.shape[1]
    return np.asarray(cv2.copyMakeBorder(image, 0, below, beside // 2, beside - beside // 2, cv2.BORDER_REPLICATE))


def write_jpegs(path: Path, jpegs: Iterable[Array]) -> Path:
    with tempfile.TemporaryFile() as stream:
        stream.writelines(jpeg.tobytes() for jpeg in jpegs)
        stream.seek(0)
        source = ["-f", "mjpeg", "-framerate", str(FPS), "-i", "-"]
        subprocess.run(["ffmpeg", "-v", "error", *source, "-c", "copy", path], stdin=stream, check=True)
    return path
