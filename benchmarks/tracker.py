"""The tracker beside MediaPipe, on the same frames in one run. Needs ffmpeg."""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.agreement import agreement
from benchmarks.footage import run_json, run_peer
from benchmarks.measuring import Row
from typeguard_daemon.camera.video import Video
from typeguard_daemon.channels.hands.recording import read_hands

HEADER = ("Clip", "fps", "MediaPipe ms", "Ours ms", "Less CPU", "Hands found", "Joint error", "Fingertip correlation")


def _prepared(video: Path, out: Path) -> Path:
    """At most 640 pixels wide, and stored without loss so that both sides decode the same."""
    options = ["-an", "-vf", "scale='min(640,iw)':-2:flags=area", "-fps_mode", "passthrough", "-c:v", "rawvideo"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", video.absolute(), *options, out], check=True)
    return out


def rows(videos: Iterable[Path], folder: Path, peer_python: Path) -> Iterator[Row]:
    for video in videos:
        clip, theirs, own = (
            _prepared(video, folder / "clip.mkv"),
            folder / "peer.npy",
            folder / f"{video.stem}.hands.npz",
        )
        peer = run_peer(peer_python, clip, theirs)
        ours = run_json(sys.executable, "-m", "typeguard_daemon", "track", clip, "-o", own, "--json")
        fps = Video(video).fps
        match = agreement(read_hands(own).joints, np.load(theirs), fps)
        peer_ms, our_ms = (1000 * side["cpu_s"] / side["frames"] for side in (peer, ours))
        speed = f"{peer_ms:.1f}", f"{our_ms:.2f}", f"{peer_ms / our_ms:.1f}x"
        yield video.stem, f"{fps:.0f}", *speed, f"{match.found:.1%}", f"{match.error:.1%}", f"{match.motion:.2f}"
