"""The daemon's CPU over an hour of work: the time that real recordings spend in each state, times that state's cost."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.daemon import State
from benchmarks.measuring import Cost, Row
from benchmarks.pacing import PacedRun, away, looking_at
from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.gaps import SHORTEST_GAP_S
from typeguard_daemon.channels.hands.pace import Pace
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.hands.sensor import CAMERA_IDLE_S
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.channels.pointer.recording import read_pointer
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.thresholds import KEYS_PER_WORKING_DAY, LIMITS
from typeguard_daemon.runtime.ticker import IDLE_AFTER_S
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist
from typeguard_models.training.keys_people import read_people, split

HEADER = (
    "Time spent writing",
    "Keys in 8 hours",
    "Camera open",
    "At full rate",
    "CPU",
    "Less than MediaPipe",
    "Wake-ups a second",
)
_WRITERS, _WRITING_S, _FPS = 12, 300, 20
_ENROLLED_KEYS, _FILMED_KEYS, _WARM_UP_KEYS = 1000, 200, 150
_FIRST_SEED = 700_000  # Used in no training and no tuning.
_WORKING_DAY_S = 8 * 3600
_BREAK_S, _NOT_WORK_S, _POINTER_PAUSE_S = 20.0, 300.0, 2.0
_BURST_S = 0.4
"""The full rate begins with the network's saved reads and a search, which cost as much as this much more of it."""
_STATES = {Pace.FULL: State.FULL, Pace.TRUSTING: State.TRUSTING, Pace.WATCHING: State.WATCHING, Pace.READY: State.READY}


@dataclass(frozen=True)
class Pattern:
    seconds: Counter[State]
    glances: int
    keys: int = 0

    def per_second(self, costs: Mapping[State, Cost], glance_cpu_s: float) -> Array:
        """CPU seconds, wake-ups, seconds at full rate, and seconds with the camera open."""
        closed = {State.POINTING, State.AWAKE, State.IDLE_WITH_TRAY}
        totals = sum(
            seconds * np.array([costs[state].cpu_s, costs[state].wake_ups, state is State.FULL, state not in closed])
            for state, seconds in self.seconds.items()
        )
        return np.asarray((totals + np.array([self.glances * glance_cpu_s, 0, 0, 0])) / self.seconds.total())


def _after_input(pauses_s: Array, from_s: float) -> Counter[State]:
    """The part of each pause from `from_s` on, in which the camera is closed and the pointer is still."""
    awake_s = float((pauses_s.clip(from_s, IDLE_AFTER_S) - from_s).sum())
    return Counter({State.AWAKE: awake_s, State.IDLE_WITH_TRAY: float((pauses_s - IDLE_AFTER_S).clip(0).sum())})


def pointing(data: Path) -> Pattern:
    """The first session of each of Balabit's administrators, less its pauses of over five minutes."""
    sessions = [min(person.iterdir()) for person in sorted((data / "pointer-balabit").iterdir())]
    pauses_s = np.concatenate([np.diff(read_pointer(path).t_s) for path in sessions])
    pauses_s = pauses_s[pauses_s < _NOT_WORK_S]
    moving = Counter({State.POINTING: float(pauses_s.clip(0, _POINTER_PAUSE_S).sum())})
    return Pattern(moving + _after_input(pauses_s, _POINTER_PAUSE_S), int((pauses_s >= _BREAK_S).sum()))


def writing(data: Path) -> Pattern:
    """KLiCKe's test people with simulated hands, through the real engine. The hands leave in every gap."""
    recognisers, seconds, all_pauses_s = Recognisers(), Counter[State](), []
    for number, (keys, *_) in enumerate(read_people(split(data / "keys-klicke").test[:_WRITERS])):
        counted_t = keys.down_s[_ENROLLED_KEYS]
        keys = keys[: np.searchsorted(keys.down_s, counted_t + _WRITING_S) + 1]
        filmed = keys[_ENROLLED_KEYS - _FILMED_KEYS : _ENROLLED_KEYS]
        setup = recognisers.set_up([keys[:_ENROLLED_KEYS], _hands(number, filmed)])
        # Each run starts with an unlock. The full rate after it counts once, as the runs add up to about an hour.
        typed = keys[_ENROLLED_KEYS - _WARM_UP_KEYS * bool(number) :]
        engine, hands = Engine(recognisers, [setup], LIMITS[Sensitivity.BALANCED]), _hands(number, typed)
        seconds.update(_seconds_open(engine, typed, hands, away(hands.t, typed, SHORTEST_GAP_S), counted_t))
        all_pauses_s.append(np.diff(keys.down_s[_ENROLLED_KEYS:]))
    pauses_s = np.concatenate(all_pauses_s)
    return Pattern(seconds + _after_input(pauses_s, CAMERA_IDLE_S), int((pauses_s >= _BREAK_S).sum()), len(pauses_s))


def _hands(person: int, keys: Keys) -> Hands:
    rng = np.random.default_rng([person, len(keys)])
    return Take.of_keys(typist(_FIRST_SEED + person), keys, Camera(fps=_FPS), rng).skeletons(rng)


def _seconds_open(engine: Engine, keys: Keys, hands: Hands, is_away: Array, counted_t: float) -> dict[State, float]:
    seen = Hands(hands.t, np.where(is_away[:, None, None, None], np.nan, hands.joints), hands.score)
    run = PacedRun(engine, float(hands.t[0]))
    for _ in run.feed(keys, seen.t, looking_at(seen)):
        pass
    seconds: dict[State, float] = dict.fromkeys(State, 0.0)
    for t, before, pace, gone in zip(seen.t, [None, *run.paces], run.paces, is_away, strict=False):
        if pace and t >= counted_t:
            seconds[State.AWAY if gone and pace is Pace.READY else _STATES[pace]] += 1 / _FPS
            seconds[State.FULL] += _BURST_S * (pace is Pace.FULL and before is not Pace.FULL)
    return seconds


def rows(data: Path, costs: Mapping[State, Cost], glance_cpu_s: float, peers_share: float) -> Iterator[Row]:
    written = writing(data)
    keys, pointer = (pattern.per_second(costs, glance_cpu_s) for pattern in (written, pointing(data)))
    keys_a_day = _WORKING_DAY_S * written.keys / written.seconds.total()
    for share in (KEYS_PER_WORKING_DAY / keys_a_day, 0.5, 1):
        cpu, wake_ups, full, camera = share * keys + (1 - share) * pointer
        pattern = f"{share:.0%}", f"{round(share * keys_a_day, -3):,.0f}", f"{camera:.0%}", f"{full:.0%}"
        yield *pattern, f"{cpu:.1%}", f"{camera * peers_share / cpu:.0f}x", f"{wake_ups:.0f}"
