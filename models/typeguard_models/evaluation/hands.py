"""Prints the figures of the hand model's card: `python -m typeguard_models.evaluation.hands DATA CACHE`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer

from typeguard_daemon.channels.hands.recogniser import HandRecogniser
from typeguard_daemon.channels.hands.verifier import Calibration
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_models.evaluation.hands_data import Split, scenes
from typeguard_models.evaluation.hands_locks import STRANGER_S, Tally, keyvr_locks, real_typing_locks
from typeguard_models.evaluation.hands_sources import ENROLMENT_CLIPS, PROBE_CLIPS, public_sources, simulated_source
from typeguard_models.evaluation.hands_typists import identified, lookalikes, shuffled
from typeguard_models.evaluation.rates import equal_error_rate
from typeguard_models.training.hands_calibration import Person, fit_fusion, trials
from typeguard_weights import WEIGHTS

_CLUES = {"Geometry": ("shape", "pair", "motion", "constant"), "StyleNet": ("style", "fingering", "constant")}


def gesture_row(data: Path, split: Split, recogniser: HandRecogniser) -> str:
    """As `compare` scores them."""
    (people,) = scenes(data / "hands-shrec", split)
    probes = [hands for clips in people for hands in clips[ENROLMENT_CLIPS:][:PROBE_CLIPS]]
    scores = recogniser.score([recogniser.enrol(clips[:ENROLMENT_CLIPS]) for clips in people], probes)
    own = np.eye(len(people), dtype=bool).repeat(PROBE_CLIPS, 0)
    return (
        f"SHREC: EER {equal_error_rate(scores[own], scores[~own]):.1%}. At the threshold, "
        f"{np.mean(scores[own] < 0):.0%} of owners are refused and {np.mean(scores[~own] >= 0):.0%} of others accepted."
    )


def window_rows(
    data: Path, cache: Path, split: Split, net: HandRecogniser, own: dict[str, Calibration]
) -> Iterator[str]:
    yield f"\n| EER of one window | {' | '.join(own)} |"
    other_days = {"Simulated, another day and view": simulated_source(split, "day and view", net.stylenet)}
    for name, source in (public_sources(data, cache, split, net.stylenet) | other_days).items():
        if len(source[0]) > 1 and name != "SHREC":
            scores = ([clues @ one.fusion.ravel() for clues in trials(one, source)] for one in own.values())
            yield f"| {name} | {' | '.join(f'{equal_error_rate(*both):.1%}' for both in scores)} |"


def lookalike_rows(split: Split, net: HandRecogniser, own: dict[str, Calibration]) -> Iterator[str]:
    yield f"\n| Identified | {' | '.join(own)} | StyleNet, probe shuffled | StyleNet, both shuffled |"
    for keyed in (True, False):
        plain, spoilt = lookalikes(split, net.stylenet, keyed), lookalikes(split, net.stylenet, keyed, shuffled)
        mixed = [Person(one.enrolment, other.probes) for one, other in zip(plain, spoilt, strict=True)]
        for seconds in (30, 10):
            shares = [
                *(identified(one, plain, seconds) for one in own.values()),
                *(identified(own["StyleNet"], people, seconds) for people in (mixed, spoilt)),
            ]
            probe = f"{seconds} s, {'with' if keyed else 'no'} keys"
            yield f"| {probe} | {' | '.join(f'{share:.1%}' for share in shares)} |"


def lock_rows(data: Path, split: Split, recognisers: Recognisers) -> Iterator[str]:
    yield f"\n| Hands alone | False locks | Median stranger | Locked in {STRANGER_S} s |"
    for name, tally in (real_typing_locks(data, split, recognisers) | keyvr_locks(data, recognisers)).items():
        yield _lock_row(name, tally)


def _lock_row(name: str, tally: Tally) -> str:
    row, after_s = f"| {name} | {tally.false_locks} in {tally.owner_s / 60:.0f} min |", np.array(tally.locked_after_s)
    if not len(after_s):
        return row
    return f"{row} {np.median(after_s):.1f} s | {np.mean(after_s <= STRANGER_S):.0%} of {len(after_s)} |"


def main(data: Path, cache: Path, validation: bool = False, weights: Path = WEIGHTS) -> None:
    """DATA holds hands-typing and hands-shrec. CACHE keeps filmed simulations. Tune only with --validation."""
    split: Split = "validation" if validation else "test"
    recogniser = HandRecogniser(weights)
    print(gesture_row(data, split, recogniser), flush=True)
    sources = list(public_sources(data, cache, "validation", recogniser.stylenet).values())
    own = {"All": recogniser.calibration}
    own |= {name: fit_fusion(recogniser.calibration, sources, clues) for name, clues in _CLUES.items()}
    for rows in (
        lookalike_rows(split, recogniser, own),
        window_rows(data, cache, split, recogniser, own),
        lock_rows(data, split, Recognisers(weights=weights)),
    ):
        for row in rows:
            print(row, flush=True)


if __name__ == "__main__":
    typer.run(main)
