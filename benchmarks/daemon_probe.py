"""The tests' `typeguard` command, which also notes in the file DECIDED_AT when the policy last decided to lock."""

import os
import runpy
import time
from pathlib import Path

from typeguard_daemon.service import policy

_step = policy.step


def _noting(guard: policy.Guard, event: policy.Event, now: float) -> policy.Step:
    began = time.time()
    guard, actions = _step(guard, event, now)
    if any(isinstance(action, policy.Lock) for action in actions):
        Path(os.environ["DECIDED_AT"]).write_text(str(began))
    return guard, actions


if __name__ == "__main__":
    policy.step = _noting
    runpy.run_module("tests.service.launch")
