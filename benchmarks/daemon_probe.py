"""The tests' `typeguard` command, which prints the camera's pace, and notes in PROBE_FOLDER when it decides to lock."""

import os
import runpy
import time
from pathlib import Path

from typeguard_daemon.channels.hands import sensor
from typeguard_daemon.channels.hands.pace import Pace, pace_for
from typeguard_daemon.runtime import ticker
from typeguard_daemon.runtime.policy import actions, events, rules
from typeguard_daemon.runtime.policy.state import PolicyState, Step

IDLE_AFTER_S = 4.0
"""It is shorter than the product's, so that the benchmark need not wait."""
_step = rules.step


def _noting_locks(state: PolicyState, event: events.Event, now: float) -> Step:
    began = time.time()
    after, due = _step(state, event, now)
    if any(isinstance(action, actions.Lock) for action in due):
        Path(os.environ["PROBE_FOLDER"], "decided at").write_text(str(began))
    return after, due


class _NotingPace:
    """It writes to a pipe, because a write to a file would count among the daemon's own."""

    last: Pace | None = None

    def __call__(self, eased: bool, since_key_s: float) -> Pace:
        if (pace := pace_for(eased, since_key_s)) is not self.last:
            self.last = pace
            print(pace.name, flush=True)
        return pace


if __name__ == "__main__":
    rules.step, ticker.IDLE_AFTER_S = _noting_locks, IDLE_AFTER_S
    vars(sensor)["pace_for"] = _NotingPace()
    runpy.run_module("tests.service.launch")
