"""A simulated takeover: rendered frames and simulated keys, through the real tracker and the real engine."""

from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from typeguard_daemon.channels.hands.recording import HandFrame, Hands
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.events import Input, Judgement, Unlocked
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import Day, Rehearsal, events_of, replay_streams
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.film import film
from typeguard_models.simulator.prose import prose
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist

SENSITIVITY = Sensitivity.BALANCED
_ENROLMENT_SITTINGS, _SITTING_S, _ENROLMENT_KEYS = 3, 10, 1200
_OWNER_S, STRANGER_S = 20, 40
_AWAY_STEP_S = 0.25


class Stage(Enum):
    ENROLLING = auto()
    OWNER = auto()
    AWAY = auto()
    STRANGER = auto()
    LOCKED = auto()


class Demo:
    """The owner enrols, unlocks, types and leaves, and a stranger sits down.

    Both share the desk, the camera and the skin colour, so only their hands and rhythm differ.
    """

    def __init__(self, seed: int) -> None:
        rng, camera = np.random.default_rng(seed), Camera(fps=30)
        owner, stranger = typist(2 * seed), typist(2 * seed + 1)
        self._recognisers, self._tracker = Recognisers(), HandTracker()
        self._sittings = [Take.lasting(owner, _SITTING_S, camera, rng) for _ in range(_ENROLMENT_SITTINGS)]
        self._enrolled_keys = owner.type(prose(rng, _ENROLMENT_KEYS), rng)
        self._takes = Take.lasting(owner, _OWNER_S, camera, rng), Take.lasting(stranger, STRANGER_S, camera, rng)
        self.left_s = float(self._takes[0].t[-1])
        self.takeover_s = round(self.left_s + Day.gap_s, 1)
        first, second = self._takes[0].keys, self._takes[1].keys.shifted(self.takeover_s)
        self._keys = Keys.from_presses([*first.presses(), *second.presses()])
        self.stage, self.t, self.enrolled_share = Stage.ENROLLING, 0.0, 0.0
        self.hands: HandFrame | None = None
        self.moments: list[Judgement] = []

    @property
    def confidence(self) -> float:
        return self.moments[-1].confidence if self.moments else 1.0

    @property
    def owner_locks(self) -> int:
        return sum(moment.lock for moment in self.moments if moment.t < self.takeover_s)

    @property
    def stranger_locked_s(self) -> float | None:
        return round(self.t - self.takeover_s, 2) if self.stage is Stage.LOCKED else None

    def strangers_keys(self, until_t: float) -> int:
        return int(np.sum((self._keys.down_s >= self.takeover_s) & (self._keys.down_s <= until_t)))

    def steps(self) -> Iterator[None]:
        """Yields whenever its attributes have changed. It ends when the stranger is locked out, or has finished."""
        hands = []
        for done, take in enumerate(self._sittings):
            frames = []
            for frame in film(take, self._tracker):
                frames.append(frame)
                self.hands = frame
                self.enrolled_share = (done + len(frames) / len(take.t)) / len(self._sittings)
                yield
            hands.append(Hands.from_frames(frames))
        self._setup = self._recognisers.set_up([*hands, self._enrolled_keys])
        yield from self._take_over()

    def lock_time_with_keys_alone(self) -> float | None:
        """The same takeover with no camera. Call it after `steps`."""
        moments = replay_streams(self._engine(), {"keys": self._keys.presses()}, unlocked_t=0.0)
        return next((moment.t for moment in moments if moment.lock and moment.t >= self.takeover_s), None)

    def _engine(self) -> Engine:
        return Engine(self._recognisers, [self._setup], LIMITS[SENSITIVITY])

    def _take_over(self) -> Iterator[None]:
        starts = zip(self._takes, (0, self.takeover_s), strict=True)
        frames = (frame for take, at in starts for frame in film(take, self._tracker, at))
        rehearsal, self.stage = Rehearsal(self._engine()), Stage.OWNER
        rehearsal.feed(Unlocked(0.0))
        for event in events_of({"hands": frames, "keys": self._keys.presses()}):
            if isinstance(event, Input) and isinstance(frame := event.item, HandFrame):
                if self.stage is Stage.OWNER and frame.t > self.left_s:
                    yield from self._stay_away(frame.t)
                self.t, self.hands = frame.t, frame
                yield
            for moment in rehearsal.feed(event):
                self.moments.append(moment)
                if moment.lock and moment.t >= self.takeover_s:
                    self.stage, self.t = Stage.LOCKED, moment.t
                    yield
                    return

    def _stay_away(self, until_t: float) -> Iterator[None]:
        self.stage, self.hands = Stage.AWAY, None
        for t in np.arange(self.left_s, until_t, _AWAY_STEP_S).tolist():
            self.t = t
            yield
        self.stage = Stage.STRANGER
