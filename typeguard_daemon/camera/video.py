"""Frames from a video file, one at a time."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2

from typeguard_daemon.camera.device import MOTION_JPEG
from typeguard_daemon.camera.frame import Frame, Grab, JpegFrame
from typeguard_daemon.errors import TypeGuardError

# FFmpeg and OpenCV print their own complaints, which the errors below replace.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

MAX_PIXELS = 4096 * 2304
_WHOLE_SHARE = 0.97  # Some containers only estimate their frame count.
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67\x01"  # Its id, and the mark of a seven-byte length.
_SAME_PICTURE = 3.0  # Mean grey levels. Two decoders round differently, by about one.
_REMEDY = "Record or copy it again"


def _is_whole_matroska(path: Path) -> bool:
    """Its frame count is guessed from the longest track, which may be the sound. Its length in bytes is exact."""
    with path.open("rb") as file:
        before, found, after = file.read(256).partition(_MATROSKA_SEGMENT)
    return bool(found) and len(before + found) + 7 + int.from_bytes(after[:7]) <= path.stat().st_size


class Video:
    """Checks the file on opening, so that a bad one is refused before any work is done."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise TypeGuardError(f"There is no video at {path}", "Check the path", code="no_such_file")
        if not path.stat().st_size:
            raise TypeGuardError(f"{path.name} is empty", _REMEDY, code="bad_recording")
        packets = self._open(cv2.CAP_PROP_FORMAT, -1)  # Undecoded, which makes counting them quick.
        if packets.get(cv2.CAP_PROP_FRAME_WIDTH) * packets.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PIXELS:
            raise TypeGuardError(f"{path.name} is larger than 4096x2304", "Scale it down", code="bad_recording")
        self.fps, declared = packets.get(cv2.CAP_PROP_FPS), packets.get(cv2.CAP_PROP_FRAME_COUNT)
        self._codec = packets.get(cv2.CAP_PROP_FOURCC)
        self.frames, last_s = 0, 0.0
        while packets.grab():
            self.frames, last_s = self.frames + 1, max(last_s, packets.get(cv2.CAP_PROP_POS_MSEC) / 1000)
        packets.release()
        short = max(self.frames, last_s * self.fps) + 2 < _WHOLE_SHARE * declared
        if not self.frames or (short and not _is_whole_matroska(path)):
            raise TypeGuardError(
                f"{path.name} is cut short: it holds {self.frames} of {declared:.0f} frames",
                _REMEDY,
                code="bad_recording",
            )

    def __iter__(self) -> Iterator[Frame]:
        return filter(None, (retrieve() for _, retrieve in self.grabs()))

    def grabs(self, start_s: float | None = None, undecoded: bool = False) -> Iterator[Grab]:
        """Times count from `start_s`, if it is given. Pass `undecoded` only if the video `is_plain_jpeg`."""
        video = self._open(cv2.CAP_PROP_FORMAT, -1) if undecoded else self._open(cv2.CAP_PROP_N_THREADS, 1)
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        size = int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT))

        def retrieve(t: float) -> Frame | None:
            if (picture := video.retrieve()[1]) is None:
                return None
            return JpegFrame(t, picture, *size) if undecoded else Frame(t, picture)

        t, shift_s = None, 0.0
        try:
            while video.grab():
                stamp = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
                if t is None and start_s is not None:
                    shift_s = start_s - stamp
                t = stamp if t is None or stamp > t else t + 1 / self.fps
                yield t + shift_s, partial(retrieve, t + shift_s)
        finally:
            video.release()
        if t is None:
            raise TypeGuardError(
                f"No frame of {self.path.name} can be decoded",
                "Convert it to H.264 or Motion JPEG",
                code="bad_recording",
            )

    def is_plain_jpeg(self) -> bool:
        """Whether its packets are whole JPEG pictures, as a camera's are: not turned, interlaced or of short range."""
        if self._codec != MOTION_JPEG:
            return False
        decoded, packet = (next(retrieve() for _, retrieve in self.grabs(undecoded=raw)) for raw in (False, True))
        if not (decoded and packet and decoded.image.shape == packet.image.shape):
            return False
        return bool(cv2.absdiff(decoded.image, packet.image).mean() < _SAME_PICTURE)

    def _open(self, *options: int) -> cv2.VideoCapture:
        name = str(self.path.absolute())  # An absolute path cannot be taken for a URL.
        with self.path.open("rb") as file:
            is_utf8 = name.encode(errors="replace").decode() == name  # OpenCV crashes on any other name.
            video = cv2.VideoCapture(name if is_utf8 else f"/dev/fd/{file.fileno()}", cv2.CAP_FFMPEG, options)
        if not video.isOpened():
            raise TypeGuardError(f"{self.path.name} is cut short or is not a video", _REMEDY, code="bad_recording")
        return video
