"""Whether saving power delays a lock: simulated takeovers, with the camera's paces and with every window judged."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from benchmarks.measuring import Row
from benchmarks.pacing import PacedRun, looking_at
from typeguard_daemon.channels.hands.recording import JOINTS, Hands
from typeguard_daemon.channels.hands.windows import HOP_S
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist

HEADER = ("Before the stranger types", "Eased off: locked", "Median", "Never eased: locked", "Median")
FPS, _OWNERS_S, _STRANGERS_S = 25, 32, 15
_FIRST_SEED = 700_000  # Used in no training and no tuning.
_STRANGERS = 10
_HANDOVERS = {
    "The hands leave for 4 s": (4.0, True),
    "A pause of 6 s, and the hands change between two frames": (6.0, False),
    "No pause, and the hands change between two frames": (0.5, False),
}


@dataclass(frozen=True)
class Typing:
    keys: Keys
    hands: Hands

    @classmethod
    def of(cls, seed: int, seconds: float, number: int = 1) -> Typing:
        rng = np.random.default_rng([seed, number])
        take = Take.lasting(typist(seed), seconds, Camera(fps=FPS), rng)
        return cls(take.keys, take.skeletons(rng))


class Desk:
    """An owner who has enrolled, and types for long enough that the camera eases off."""

    def __init__(self, seed: int) -> None:
        self._recognisers, enrolment = Recognisers(), Typing.of(seed, 200, 0)
        self._setup = self._recognisers.set_up([enrolment.keys, enrolment.hands.between(0, 30)])
        self.owners = Typing.of(seed, _OWNERS_S)
        self._runs = {saves: PacedRun(self.engine(), float(self.owners.hands.t[0]), saves) for saves in (True, False)}
        for run in self._runs.values():
            list(run.feed(self.owners.keys, self.owners.hands.t, looking_at(self.owners.hands)))
        if not self._runs[True].engine.is_eased("hands"):
            raise RuntimeError("The owner's typing did not ease the camera off, so there is nothing to compare")

    def engine(self) -> Engine:
        return Engine(self._recognisers, [self._setup], LIMITS[Sensitivity.BALANCED])

    def after_owner(self, saves: bool) -> PacedRun:
        shared = [self._recognisers, *(self._recognisers[channel] for channel in self._setup.enrolled)]
        return deepcopy(self._runs[saves], {id(part): part for part in shared})  # A network cannot be copied.

    def lock_s(self, run: PacedRun, next_typing: Typing, pause_s: float, leaves: bool = True) -> float:
        """From the next person's first key, or infinity. In the pause the hands are gone, or else at rest."""
        first_t = float(self.owners.keys.down_s[-1]) + pause_s
        shift_s = first_t - float(next_typing.keys.down_s[0])
        keys, hands = next_typing.keys.shifted(shift_s), next_typing.hands.shifted(shift_s)
        empty_t = np.arange(self.owners.hands.t[-1] + 1 / FPS, hands.t[0], 1 / FPS)
        shape = (len(empty_t), 2, JOINTS)
        seen = Hands(
            np.r_[empty_t, hands.t],
            np.concatenate(
                [np.broadcast_to(self.owners.hands.joints[-1] * (np.nan if leaves else 1), (*shape, 2)), hands.joints]
            ),
            np.concatenate([np.full(shape, not leaves, np.float32), hands.score]),
        )
        return next((one.t - first_t for one in run.feed(keys, seen.t, looking_at(seen)) if one.lock), np.inf)


def rows() -> Iterator[Row]:
    desk = Desk(_FIRST_SEED)
    strangers = [Typing.of(_FIRST_SEED + 1 + number, _STRANGERS_S) for number in range(_STRANGERS)]
    later_s = np.linspace(0, HOP_S, _STRANGERS, endpoint=False)  # So that neither side gains from its windows' phase.
    for name, (pause_s, leaves) in _HANDOVERS.items():
        cells = []
        for saves in (True, False):
            cases = zip(strangers, pause_s + later_s, strict=True)
            locks_s = np.array([desk.lock_s(desk.after_owner(saves), typing, gap_s, leaves) for typing, gap_s in cases])
            cells += [f"{np.isfinite(locks_s).sum()} of {len(locks_s)}", f"{np.median(locks_s):.1f} s"]
        yield name, *cells
