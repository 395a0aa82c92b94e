"""Hand skeletons over time, and their `.hands.npz` file."""

import lzma
import tokenize
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from compression import zstd
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.recognition import NothingFound
from typeguard_daemon.recordings import units

JOINTS = 21
WRIST = 0
KNUCKLES = [5, 9, 13, 17]
PALM = [WRIST, *KNUCKLES]
FINGERTIPS = [4, 8, 12, 16, 20]
PARENT = [0, 0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
"""Each joint's neighbour on the way to the wrist."""
SPOTS = ("back", "fingers", "rings", "nails", "watch", "cuff", "sleeve")
"""Where a hand's colour is read."""
GRID_COLUMNS, GRID_ROWS = 16, 12
CELLS = (
    (np.arange(GRID_COLUMNS) + 0.5) / GRID_COLUMNS + 1j * (np.arange(GRID_ROWS)[:, None] + 0.5) / GRID_ROWS
).ravel()
"""Where the backdrop's colour is read: complex points, in fractions of the picture's width and height."""

MAX_UNPACKED_BYTES = 2**31
_SMALL_FILE_BYTES = 8 * 2**20
_MOST_IN_SMALL_FILE = {"MiB unpacked": 128, "frames": 200_000, "seconds": 10_800}
"""A larger file may hold more in proportion. Real joints hardly compress, so only a near-empty file comes close."""
_DAMAGE = (
    zipfile.BadZipFile,
    tokenize.TokenError,  # From NumPy, for a damaged header.
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    KeyError,
    TypeError,
    ValueError,
    EOFError,
    MemoryError,
    RuntimeError,
    OSError,
)
_FORMAT = "It needs `t` (T) in seconds, `joints` (T, 2, 21, 2 or 3) and optionally `score` (T, 2, 21)"


class NoHands(NothingFound):
    """The recording was read, and no hand is in it."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} shows no hands", "Film the hands from above or the front, in good light", code="nothing_found"
        )


@dataclass(frozen=True, repr=False)
class Look:
    """The colours of the hands and of their surroundings, as BGR from 0 to 255. It is never stored."""

    spots: Array
    """(2, SPOTS, 3), NaN where out of the picture."""
    places: Array
    """(2, SPOTS) where each spot is, in the unit of `CELLS`."""
    backdrop: Array
    """(CELLS, 3), NaN where an arm hides it or it is overexposed."""


@dataclass(frozen=True)
class HandFrame:
    """Both hands at `t` seconds: `joints` (2, 21, 2 or 3), NaN where unseen, and `score` (2, 21)."""

    t: float
    joints: Array
    score: Array
    look: Look | None = None
    """A few frames a second have one, if they come from pictures."""

    @property
    def hands_seen(self) -> int:
        return int(np.isfinite(self.joints[:, 0, 0]).sum())


@dataclass(frozen=True)
class Hands:
    """`t` (T) seconds, ascending; `joints` (T, 2, 21, 2 or 3), left to right in the image; `score` (T, 2, 21)."""

    t: Array
    joints: Array
    score: Array

    @classmethod
    def from_frames(cls, frames: Iterable[HandFrame]) -> Self:
        held = list(frames)
        return cls(
            np.array([frame.t for frame in held], np.float64),
            np.array([frame.joints for frame in held] or np.empty((0, 2, JOINTS, 2)), np.float32),
            np.array([frame.score for frame in held] or np.empty((0, 2, JOINTS)), np.float32),
        )

    def frames(self) -> Iterator[HandFrame]:
        return map(HandFrame, self.t.tolist(), self.joints, self.score, strict=True)

    @property
    def span_s(self) -> tuple[float, float]:
        return float(self.t[0]), float(self.t[-1])

    def shifted(self, by_s: float) -> Self:
        return replace(self, t=self.t + by_s)

    def between(self, start_s: float, end_s: float) -> Self:
        part = slice(*np.searchsorted(self.t, [start_s, end_s]))
        return type(self)(*(column[part] for column in vars(self).values()))


@dataclass(frozen=True)
class Filmed(Hands):
    """Hands that were just tracked in a video. Files and profiles keep only the fields of `Hands`."""

    looks: Sequence[Look | None]

    @classmethod
    def from_frames(cls, frames: Iterable[HandFrame]) -> Self:
        held = list(frames)
        return cls(**vars(Hands.from_frames(held)), looks=[frame.look for frame in held])

    def frames(self) -> Iterator[HandFrame]:
        return map(HandFrame, self.t.tolist(), self.joints, self.score, self.looks, strict=False)


def read_hands(path: Path) -> Hands:
    try:
        t, joints, score = _arrays(path)
    except _DAMAGE as error:
        raise TypeGuardError(
            f"{path.name} is not a readable hand recording ({error})", _FORMAT, code="bad_recording"
        ) from error
    if not np.isfinite(t).all():
        raise TypeGuardError(f"{path.name} has a frame with no time", _FORMAT, code="bad_recording")
    units.check_frame_times(path.name, t)
    _limit(path, "seconds", len(np.unique(t // 1)))
    seen = np.isfinite(joints).all(-1)
    if not (seen & (score > 0) & joints[..., :2].any(-1)).any():
        raise NoHands(path.name)
    joints[~seen] = np.nan
    order = np.argsort(t, kind="stable")
    return Hands(t[order], joints[order], (np.nan_to_num(score).clip(0, 1) * seen)[order])


def _arrays(path: Path) -> tuple[Array, Array, Array]:
    """Sizes and shapes are checked first, because unpacking and converting are what take the memory."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > MAX_UNPACKED_BYTES:
        raise TypeGuardError(
            f"{path.name} unpacks to more than 2 GiB", "Split it into shorter recordings", code="bad_recording"
        )
    _limit(path, "MiB unpacked", unpacked / 2**20)
    with np.load(path, allow_pickle=False) as arrays:
        t = np.asarray(arrays["t"])
        _limit(path, "frames", t.size)
        frames, joints = (t.size, 2, JOINTS), np.asarray(arrays["joints"])
        score = np.asarray(arrays["score"]) if "score" in arrays else np.ones(frames, np.float32)
    if t.ndim != 1 or joints.shape not in {(*frames, 2), (*frames, 3)} or score.shape != frames:
        raise TypeGuardError(
            f"{path.name} has `t` {t.shape}, `joints` {joints.shape}, `score` {score.shape}",
            _FORMAT,
            code="bad_recording",
        )
    return t.astype(np.float64), joints.astype(np.float32, copy=False), score.astype(np.float32, copy=False)


def _limit(path: Path, measure: str, amount: float) -> None:
    most = _MOST_IN_SMALL_FILE[measure] * max(1, path.stat().st_size / _SMALL_FILE_BYTES)
    if amount > most:
        raise TypeGuardError(
            f"{path.name} holds more than {most:,.0f} {measure}, the limit for a file of its size",
            "Split it into shorter recordings",
            code="bad_recording",
        )


def write_hands(path: Path, hands: Hands) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, t=hands.t, joints=hands.joints, score=hands.score)
