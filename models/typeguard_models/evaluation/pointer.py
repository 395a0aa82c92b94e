"""`python -m typeguard_models.evaluation.pointer DATA` prints the figures of the pointer's model card."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import typer
from sklearn.metrics import roc_auc_score

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.keys.recogniser import KeyRecogniser
from typeguard_daemon.channels.pointer.features import COARSE_TICK_S
from typeguard_daemon.channels.pointer.recogniser import PointerRecogniser
from typeguard_daemon.channels.pointer.recording import Pointer
from typeguard_daemon.channels.pointer.strokes import TICK_S, strokes_of
from typeguard_daemon.channels.pointer.template import COMPLETE_STROKES, FEWEST_SETUP_STROKES
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.comparison import AUXILIARY_WEIGHT
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_models.evaluation.pointer_locks import print_locks, remembering_recognisers
from typeguard_models.evaluation.protocol import pointer_pieces
from typeguard_models.evaluation.rates import equal_error_rate
from typeguard_models.training import keys_people
from typeguard_models.training.pointer_people import Person, on_grid, people_folders, read_people, split
from typeguard_weights import WEIGHTS

type Trial = tuple[list[Pointer], list[Pointer]]
"""One person's enrolment and probes."""

_FORMS_ENROLLED, _FEW_KEYS = 5, 15
_RESAMPLES = 200
_PARTIAL_STROKES = 2000


def task_trial(person: Person, probe_step_s: float = TICK_S) -> Trial:
    """SapiMouse: enrol the three minutes, and probe with each 15 s of the one minute."""
    one_minute, three_minutes = person
    return [on_grid(three_minutes, TICK_S)], pointer_pieces(on_grid(one_minute, probe_step_s), 15)


def form_trial(person: Person) -> Trial:
    forms = [on_grid(form, TICK_S) for form in person]
    return forms[:_FORMS_ENROLLED], forms[_FORMS_ENROLLED:]


def score_trials(recogniser: PointerRecogniser, trials: Sequence[Trial]) -> tuple[Array, Array]:
    """(probes, people) scores, and who made each probe."""
    templates = [recogniser.enrol(enrolment) for enrolment, _ in trials]
    scores = recogniser.score(templates, [probe for _, probes in trials for probe in probes])
    return scores, np.repeat(np.arange(len(trials)), [len(probes) for _, probes in trials])


def score_sessions(recogniser: PointerRecogniser, people: Sequence[Person], length_s: float) -> tuple[Array, Array]:
    """As `score_trials`. Pieces of each session are probes, and their maker is enrolled from the other sessions."""
    rows = [[recogniser.encoder.rows(strokes_of(session)) for session in person] for person in people]
    everyone, scores, maker = [recogniser.fit(np.concatenate(own)) for own in rows], [], []
    for index, (person, own) in enumerate(zip(people, rows, strict=True)):
        templates = everyone.copy()
        for left_out, session in enumerate(person):
            templates[index] = recogniser.fit(np.concatenate(own[:left_out] + own[left_out + 1 :]))
            if probes := pointer_pieces(session, length_s):
                scores.append(recogniser.score(templates, probes))
                maker += [index] * len(probes)
    return np.concatenate(scores), np.array(maker)


def auc_and_eer(scores: Array, maker: Array) -> tuple[float, float]:
    """With one threshold for everyone."""
    is_own = maker[:, None] == np.arange(scores.shape[1])
    return roc_auc_score(is_own.ravel(), scores.ravel()), equal_error_rate(scores[is_own], scores[~is_own])


def print_errors(name: str, scores: Array, maker: Array) -> None:
    """The interval is 95%, by resampling the owners."""
    is_own = maker[:, None] == np.arange(scores.shape[1])
    draws = np.random.default_rng(0).integers(scores.shape[1], size=(_RESAMPLES, scores.shape[1]))
    resampled = [roc_auc_score(is_own[:, draw].ravel(), scores[:, draw].ravel()) for draw in draws]
    low, high = np.quantile(resampled, [0.025, 0.975])
    auc, eer = auc_and_eer(scores, maker)
    shares = (f"{100 * share:.1f}" for share in (eer, np.mean(scores[is_own] < 0), np.mean(scores[~is_own] >= 0)))
    print(name, scores.shape[1], f"{auc:.3f} ({low:.3f}-{high:.3f})", *shares, sep=" | ", flush=True)


def print_forms(recogniser: PointerRecogniser, folders: Sequence[Path]) -> None:
    """Keys alone leave only a few errors. So they are also cut short, and enrolled from every five forms in a row."""
    people, keys, typed = read_people(folders), KeyRecogniser(), keys_people.read_people(folders)
    pointed, whole, short = [], [], []
    for first in range(2 * _FORMS_ENROLLED):
        scores, maker = score_trials(recogniser, [form_trial([*own[first:], *own[:first]]) for own in people])
        turned = [[*forms[first:], *forms[:first]] for forms in typed]
        templates = [keys.enrol(forms[:_FORMS_ENROLLED]) for forms in turned]
        probes = [form for forms in turned for form in forms[_FORMS_ENROLLED:]]
        pointed.append(scores)
        whole.append(keys.score(templates, probes))
        short.append(keys.score(templates, [form[:_FEW_KEYS] for form in probes]))
    for enrolled, turns in (("forms 1-5", 1), ("any five", len(pointed))):
        alone, makers = np.concatenate(pointed[:turns]), np.tile(maker, turns)
        print_errors(f"kmt, {enrolled}, pointer", alone, makers)
        for name, key_scores in (("keys", whole), (f"{_FEW_KEYS} keys", short)):
            by_keys = np.concatenate(key_scores[:turns])
            print_errors(f"kmt, {enrolled}, {name}", by_keys, makers)
            print_errors(f"kmt, {enrolled}, {name} and pointer", by_keys + AUXILIARY_WEIGHT * alone, makers)


def print_work(weights: Path, recorded: Sequence[Person], limit: float) -> None:
    """Among people who were all sampled slowly, what the grid leaves of the sampling times cannot help."""
    recogniser = PointerRecogniser(weights)
    people = [[on_grid(session, COARSE_TICK_S) for session in person] for person in recorded]
    is_slow = np.array([np.median(np.diff(person[0].t_s)) > TICK_S for person in recorded])
    for minutes in (5, 10):
        scores, maker = score_sessions(recogniser, people, 60 * minutes)
        print_errors(f"balabit, {minutes} minutes", scores, maker)
        by_slow = is_slow[maker]
        slow_makers = maker[by_slow]
        among_slow = scores[np.ix_(by_slow, is_slow)], is_slow.cumsum()[slow_makers] - 1
        print_errors(f"balabit, {minutes} minutes, slowly sampled", *among_slow)
    recognisers = remembering_recognisers(weights)
    for strokes in (FEWEST_SETUP_STROKES, _PARTIAL_STROKES, COMPLETE_STROKES):
        print_locks(recognisers, people, strokes, limit)
    print_locks(remembering_recognisers(weights), list(compress(recorded, ~is_slow)), COMPLETE_STROKES, limit)


def main(
    data: Path, weights: Path = WEIGHTS, validation: bool = False, sensitivity: Sensitivity = Sensitivity.BALANCED
) -> None:
    """DATA holds pointer-sapimouse, pointer-kmt and pointer-balabit."""
    recogniser = PointerRecogniser(weights)
    splits = split(data / "pointer-sapimouse"), split(data / "pointer-kmt")
    clickers, form_fillers = (own.validation if validation else own.test for own in splits)
    print("set | people | AUC | EER % | owner refused | stranger accepted")
    people = read_people(clickers)
    for step_s in (TICK_S, COARSE_TICK_S):
        trials = [task_trial(person, step_s) for person in people]
        print_errors(f"sapimouse, probes on a {1000 * step_s:.0f} ms grid", *score_trials(recogniser, trials))
    print_forms(recogniser, form_fillers)
    print_work(weights, read_people(people_folders(data / "pointer-balabit")), LIMITS[sensitivity])


if __name__ == "__main__":
    typer.run(main)
