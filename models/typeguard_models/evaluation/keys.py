"""`python -m typeguard_models.evaluation.keys PART DATA` prints a part of the key channel's model card.

DATA holds the unpacked key sets. Tune only with `--validation`. Intervals are 95%, by resampling the owners.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import typer

from typeguard_daemon.channels.keys.recogniser import KeyRecogniser
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_models.evaluation import keys_days, keys_locks
from typeguard_models.evaluation.keys_locks import ENROLMENT_KEYS, SETS, Desk, OwnerLocks, desks_of, held_out, takeovers
from typeguard_models.evaluation.protocol import Scores, key_pieces
from typeguard_models.evaluation.report import rates
from typeguard_models.training.keys_people import Person, read_people, split
from typeguard_weights import WEIGHTS

type Trial = tuple[list[Keys], list[Keys]]
"""One person's enrolment and probes."""

_SENTENCE_KEYS = 50
_COARSE_TICK_S = 1 / 64
_RESAMPLES = 500
_PEOPLE_FOR_DAYS = 10
app = typer.Typer()


def sentence_trial(person: Person) -> Trial:
    sentences = [keys[:_SENTENCE_KEYS] for keys in person]
    return sentences[:5], sentences[10:15]


def long_trial(keys: Keys) -> Trial:
    return [keys[:ENROLMENT_KEYS]], key_pieces(keys[ENROLMENT_KEYS:])


def on_tick(keys: Keys, tick_s: float = _COARSE_TICK_S) -> Keys:
    return Keys(keys.code, np.round(keys.down_s / tick_s) * tick_s, np.round(keys.up_s / tick_s) * tick_s)


def score_trials(recogniser: KeyRecogniser, trials: Sequence[Trial]) -> Scores:
    trials = [(enrolment, probes) for enrolment, probes in trials if probes]
    templates = [recogniser.enrol(enrolment) for enrolment, _ in trials]
    matrix = np.concatenate([recogniser.score(templates, probes) for _, probes in trials])
    maker = np.repeat(np.arange(len(trials)), [len(probes) for _, probes in trials])
    names = list(map(str, range(len(trials))))
    return Scores(names, matrix, maker, np.zeros(len(maker), bool), ~np.eye(len(trials), dtype=bool))


@app.command()
def errors(data: Path, weights: Path = WEIGHTS, validation: bool = False) -> None:
    """Error rates on 50 keys."""
    trials = {name: list(map(long_trial, held_out(data / name, validation))) for name in SETS}
    aalto = split(data / "keys-aalto")
    trials["keys-aalto"] = list(map(sentence_trial, read_people(aalto.validation if validation else aalto.test)))
    _print("set", "people", "EER %", "per person", "owner refused", "stranger accepted")
    for name, own in trials.items():
        found = rates(scores := score_trials(KeyRecogniser(weights), own), scores.strangers)
        shares = found.eer_per_person, found.owner_refused, found.impostor_accepted
        eer = "{:.1f} ({:.1f}-{:.1f})".format(*(100 * share for share in (found.eer, *found.eer_interval)))
        _print(name, len(scores.people), eer, *(f"{100 * share:.1f}" for share in shares))


@app.command()
def locks(data: Path, weights: Path = WEIGHTS, validation: bool = False) -> None:
    """False locks and takeovers at each sensitivity."""
    recognisers = Recognisers(weights)
    desks = {name: desks_of(recognisers, held_out(data / name, validation)) for name in SETS}
    found = keys_locks.measure_sets(recognisers, desks)
    _print("set", "sensitivity", "false locks a day", "median keys", "% locked", "counted")
    for sensitivity, sets in found.items():
        for name, chosen in (*((name, {name: own}) for name, own in sets.items()), ("all", sets)):
            _print(name, sensitivity, *_lock_cells(chosen))

    def engine(desk: Desk) -> Engine:
        return Engine(recognisers, [desk.setup], LIMITS[Sensitivity.BALANCED])

    def stand_ins(lock: int, desk: Desk) -> list[float]:
        return [keys_locks.as_stand_in(engine(desk), keys)[lock] for keys in desk.strangers]

    _print_takeovers("in bursts", desks, lambda desk: takeovers(engine(desk), desk, keys_locks.in_bursts))
    _print_takeovers("with no pause", desks, lambda desk: takeovers(engine(desk), desk, pause_s=keys_locks.NO_PAUSE_S))
    _print_takeovers("straight after a password", desks, partial(stand_ins, 0))
    _print_takeovers("again after an unanswered lock", desks, partial(stand_ins, 1))


@app.command()
def days(data: Path, weights: Path = WEIGHTS, validation: bool = False) -> None:
    """What answers, set-ups, trials and everyday learning do to the lock."""
    recognisers = Recognisers(weights)
    desks = {name: desks_of(recognisers, held_out(data / name, validation, _PEOPLE_FOR_DAYS)) for name in SETS}
    _print("after", "median keys and % locked: all sets", *SETS)
    for count in (0, 3, 11):
        _print_takeovers(f"{count} odd spells", desks, partial(keys_days.after_odd_spells, recognisers, count))
    _print_takeovers("the owner's own typing", desks, lambda desk: keys_days.after_a_day(recognisers, desk, [desk.own]))
    for count in (1, 3):
        _print_takeovers(f"{count} more enrolled", desks, partial(keys_days.with_more_keyboards, recognisers, count))
    every = [desk for own in desks.values() for desk in own]
    _print("locks on a new keyboard", np.mean([keys_days.on_a_new_keyboard(recognisers, desk) for desk in every]))
    pairs = [pair for own in desks.values() for pair in zip(own, (*own[1:], own[0]), strict=True)]
    for in_trial in (False, True):
        counts = [keys_days.before_and_after(recognisers, desk, other.own, in_trial) for desk, other in pairs[::2]]
        _print(f"a stranger's locks before and after practice, in a trial: {in_trial}", *np.sum(counts, axis=0))


def _print(*cells: object) -> None:
    print(*cells, sep=" | ", flush=True)


def _print_takeovers(title: str, desks: Mapping[str, Sequence[Desk]], measure: Callable[[Desk], list[float]]) -> None:
    sets = [[keys for desk in own for keys in measure(desk)] for own in desks.values()]
    figures = (keys_locks.takeover_figures(*chosen) for chosen in (sets, *([own] for own in sets)))
    _print(title, *(f"{median:.0f}, {percent:.1f}" for median, percent in figures))


def _lock_cells(sets: Mapping[str, Sequence[OwnerLocks]]) -> list[str]:
    random = np.random.default_rng(0)
    resampled = [
        keys_locks.lock_figures(
            {name: [own[at] for at in random.choice(len(own), len(own)).tolist()] for name, own in sets.items()}
        )
        for _ in range(_RESAMPLES)
    ]
    lows, highs = np.quantile(resampled, [0.025, 0.975], axis=0, method="nearest")
    figures = zip(keys_locks.lock_figures(sets), lows, highs, strict=True)
    owners = [owner for own in sets.values() for owner in own]
    false_locks = [own.false_locks for own in owners]
    counted = (
        f"{sum(false_locks)} in {sum(own.own_keys for own in owners)} keys, {np.count_nonzero(false_locks)} people"
    )
    return [*(f"{x:.3g} ({low:.3g}-{high:.3g})" for x, low, high in figures), f"{counted} of {len(owners)}"]


if __name__ == "__main__":
    app()
