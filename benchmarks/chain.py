"""Capture, decoding, tracker and engine together at full rate, in real time and held to one core. Linux only."""

import os
import queue
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.footage import FPS, Webcam, run_peer, write_jpegs
from benchmarks.measuring import Row
from typeguard_daemon.channels.hands.camera_thread import CameraThread
from typeguard_daemon.channels.hands.recording import HandFrame
from typeguard_daemon.channels.hands.tracking.from_video import track_video
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.desktop import system
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import Input
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.thresholds import LIMITS

_START_S, _MEASURED_S, _PEER_S, _ENROLLED_S = 2, 10, 4, 12


def peer_share(webcam: Webcam, folder: Path, peer_python: Path) -> float:
    """The share of a core that MediaPipe needs for that webcam, with decoding."""
    peer = run_peer(peer_python, write_jpegs(folder / "peer.avi", webcam.typing(_PEER_S)))
    return float((peer["cpu_s"] + peer["decode_cpu_s"]) / peer["frames"] * FPS)


def enrolment(webcam: Webcam, folder: Path) -> Path:
    path = folder / "enrolment.avi"
    return path if path.exists() else write_jpegs(path, webcam.typing(_ENROLLED_S))


def rows(webcam: Webcam, folder: Path, peers_share: float) -> Iterator[Row]:
    recognisers, batches = Recognisers(), queue.SimpleQueue[list[HandFrame]]()
    setup = recognisers.set_up([track_video(enrolment(webcam, folder))])
    engine = Engine(recognisers, [setup], LIMITS[Sensitivity.BALANCED])
    video = write_jpegs(folder / "chain.avi", webcam.typing(_START_S + _MEASURED_S + 2))

    def judge(seconds: float) -> tuple[int, float]:
        until, windows, worst_lag_s = time.monotonic() + seconds, 0, 0.0
        while time.monotonic() < until:
            batch = batches.get(timeout=30)
            windows += sum(len(engine.handle(Input("hands", frame))) for frame in batch)
            worst_lag_s = max(worst_lag_s, system.now() - batch[0].t)
        return windows, worst_lag_s

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # The camera's threads inherit it.
    camera = CameraThread(batches.put)
    camera.want(str(video))
    batches.get(timeout=60)
    judge(_START_S)
    start_s, start_cpu_s = time.monotonic(), time.process_time()
    windows, worst_lag_s = judge(_MEASURED_S)
    share = (time.process_time() - start_cpu_s) / (time.monotonic() - start_s)
    camera.want(None)
    os.sched_setaffinity(0, cores)
    yield "CPU", f"{share:.1%} of a core"
    yield "MediaPipe with decoding", f"{peers_share:.0%} of a core, {peers_share / share:.1f}x as much"
    yield f"In {_MEASURED_S} s", f"{windows} windows judged, {camera.dropped} frames dropped"
    yield "Worst delay from capture to judgement", f"{1000 * worst_lag_s:.0f} ms"
