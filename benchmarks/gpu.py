"""The tracker on CUDA beside the CPU, on simulated video: its time, and whether the engine then decides alike.

    python -m benchmarks.gpu

It needs only NumPy, SciPy, OpenCV and ONNX Runtime. It exits with 1 if CUDA does not load or decides otherwise,
or if nobody is locked.
"""

import sys
import time
from dataclasses import dataclass

import numpy as np

from benchmarks.agreement import agreement
from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.channels.hands.recording import Filmed
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import replay
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_daemon.inference import CPU, CUDA, best_provider
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.render import render
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist

_FPS = 25
_FIRST_SEED = 700_000  # Used in no training and no tuning.


@dataclass
class _Timed:
    tracker: HandTracker
    cpu_s: float = 0.0
    wall_s: float = 0.0
    frames: int = 0

    def film(self, take: Take) -> Filmed:
        self.tracker.reset()
        hands = []
        for t, image in zip(take.t.tolist(), render(take), strict=True):
            start_cpu_s, start_s = time.process_time(), time.perf_counter()
            hands.append(self.tracker.track(Frame(t, image)))
            self.cpu_s += time.process_time() - start_cpu_s
            self.wall_s += time.perf_counter() - start_s
        self.frames += len(hands)
        return Filmed.from_frames(hands)


def _take(person: int, seconds: float, number: int) -> Take:
    rng = np.random.default_rng([person, number])
    return Take.lasting(typist(_FIRST_SEED + person), seconds, Camera(fps=_FPS), rng)


def _first_lock_s(engine: Engine, hands: Filmed) -> float | None:
    return next((judgement.t - float(hands.t[0]) for judgement in replay(engine, hands) if judgement.lock), None)


def main(strangers: int = 6, seconds: float = 20) -> bool:
    sides = {"CPU": _Timed(HandTracker(provider=CPU)), "CUDA": _Timed(HandTracker(provider=best_provider()))}
    recognisers, enrolment = Recognisers(), _take(0, 1.5 * seconds, 0)
    # The third case is an owner who enrolled before the GPU was set up.
    setups = {name: recognisers.set_up([side.film(enrolment)]) for name, side in sides.items()}
    cases = (("CPU", "CPU"), ("CUDA", "CUDA"), ("CPU", "CUDA"))
    for side in sides.values():
        side.cpu_s, side.wall_s, side.frames = 0.0, 0.0, 0  # The first frames include the GPU's start.

    print("| Typist | Joint distance | First lock on the CPU | On CUDA | On CUDA, enrolled on the CPU |")
    print("|---|--:|--:|--:|--:|")
    alike, locked = True, 0
    for person in range(1 + strangers):
        take = _take(person, seconds, 1)
        hands = {name: side.film(take) for name, side in sides.items()}
        engines = (Engine(recognisers, [setups[enrolled]], LIMITS[Sensitivity.BALANCED]) for enrolled, _ in cases)
        locks_s = [_first_lock_s(engine, hands[used]) for engine, (_, used) in zip(engines, cases, strict=True)]
        alike &= len({lock_s is None for lock_s in locks_s}) == 1
        locked += locks_s[0] is not None
        distance = agreement(hands["CUDA"].joints, hands["CPU"].joints, _FPS).error
        locks = " | ".join("none" if lock_s is None else f"{lock_s:.1f} s" for lock_s in locks_s)
        print(f"| {f'Stranger {person}' if person else 'Owner'} | {distance:.1%} | {locks} |", flush=True)

    print(f"\n| At {_FPS} fps | Provider | CPU ms a frame | Wall ms a frame |\n|---|---|--:|--:|")
    for name, side in sides.items():
        cpu_ms, wall_ms = (1000 * total_s / side.frames for total_s in (side.cpu_s, side.wall_s))
        print(f"| {name} | {side.tracker.provider} | {cpu_ms:.2f} | {wall_ms:.2f} |")
    has_cuda = sides["CUDA"].tracker.provider == CUDA
    print(f"\nThe CPU locks {locked} of them. CUDA locks {'the same' if alike else 'different'} people.")
    if not has_cuda:
        print("CUDA did not load, so both sides ran on the CPU.")
    return has_cuda and alike and locked > 0


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
