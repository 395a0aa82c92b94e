"""The protocol for photographs of hands, with errors by how light or dark the hands are."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.photographs.kind import HAND_PHOTO
from typeguard_daemon.channels.hands.photographs.traits import Photograph
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.library import Entry
from typeguard_daemon.progress import progress
from typeguard_daemon.recognition import Recogniser
from typeguard_models.evaluation.protocol import Scores, Trial, own_pieces, score_trials

KIND = HAND_PHOTO.name
_THIRDS = ("darker", "middle", "lighter")


def run_protocol(
    people: Mapping[str, Sequence[Entry]],
    recogniser: Recogniser[Photograph],
    enrol: int | None,
    most_probes: int,
    same_site: bool,
) -> tuple[Scores, dict[str, Callable[[int], Array]]]:
    """The scores, and for each third of the people by skin, the scores of strangers from the same third.

    Photographs of one hand are often nearly the same picture. So one hand is enrolled and the other is the probe,
    unless `enrol` is given or nobody shows both. A person with nothing left to probe with is only enrolled.
    """
    taken = {name: own_pieces(entries, KIND) for name, entries in progress(people.items(), "Reading", len(people))}
    parts = [_by_hand(own) for own in taken.values()]
    if enrol or not any(probes for _, probes in parts):
        parts = [(own[: (count := enrol or max(1, len(own) // 3))], own[count:]) for own in taken.values()]
    if not any(probes for _, probes in parts):
        cause = "Nobody has a photograph left to probe with after enrolment"
        raise TypeGuardError(cause, "Add photographs, or lower --enrol", code="bad_dataset")
    trials = {
        name: Trial(recogniser.enrol(enrolled), probes[:most_probes], own_pieces(people[name], KIND, forged=True))
        for name, (enrolled, probes) in zip(taken, parts, strict=True)
    }
    scores = score_trials(trials, recogniser, same_site)
    groups = _thirds(list(trials.values()))
    return scores, {
        f"strangers_with_{name}_hands": partial(_strangers_among, scores, group)
        for name, group in zip(_THIRDS, groups, strict=True)
        if any(len(_strangers_among(scores, group, person)) for person in group)
    }


def _by_hand(photographs: Sequence[Photograph]) -> tuple[list[Photograph], list[Photograph]]:
    """Those that show the same hands as the first one with a hand in it, and the rest."""
    shown = [{hand.thumb_on_left for hand in photograph.hands} for photograph in photographs]
    first = next(filter(None, shown), set())
    return (
        [photograph for photograph, own in zip(photographs, shown, strict=True) if own & first],
        [photograph for photograph, own in zip(photographs, shown, strict=True) if not own & first],
    )


def _thirds(trials: Sequence[Trial]) -> list[Array]:
    """The indices of the people who have probes, from the darkest skin to the lightest."""
    probed = [person for person, trial in enumerate(trials) if trial.probes and trial.template]
    probed.sort(key=lambda person: trials[person].template["skin"][:, 0].mean())
    return list(np.array_split(np.array(probed, int), len(_THIRDS)))


def _strangers_among(scores: Scores, group: Array, person: int) -> Array:
    counted = np.isin(scores.maker, group) & scores.rivals[person, scores.maker] & ~scores.forged
    return np.asarray(scores.matrix[counted & (person in group), person])
