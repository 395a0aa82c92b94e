"""How often each sensitivity would lock the owner out, measured on recordings of the owner."""

from collections.abc import Iterable, Sequence

from typeguard_daemon.engine.counting import Meter
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.replay import replay
from typeguard_daemon.engine.setups import Setup
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_daemon.errors import TypeGuardError


def count_false_locks(
    recognisers: Recognisers, setups: Sequence[Setup], recordings: Iterable[Sequence[object]]
) -> Counts:
    """Each recording is a sequence of its parts, and is replayed alone at each sensitivity."""
    counts = Counts()
    for parts in recordings:
        for level, limit in LIMITS.items():
            judgements = list(replay(Engine(recognisers, setups, limit), *parts))
            counts.would_lock[level] += sum(judgement.lock for judgement in judgements)
        meter = Meter()
        for judgement in judgements:
            meter.add(judgement.evidence, counts)
    if not counts.hours:
        raise TypeGuardError(
            "There is no typing that the profile can judge",
            "Give recordings of an enrolled channel",
            code="nothing_to_judge",
        )
    return counts
