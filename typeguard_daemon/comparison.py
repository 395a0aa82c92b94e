"""Who made each recording? What `compare` and `evaluate` share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from typeguard_daemon import library
from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.library import Entry
from typeguard_daemon.progress import progress
from typeguard_daemon.recognition import Kind, NothingFound, load_recogniser

PROBES_AT_ONCE = 500
NOTHING_FOUND = -100.0
"""The score of a probe that holds too little to show who made it."""
AUXILIARY_WEIGHT = 0.4
"""What the pointer's score counts for beside another kind's. It is from a logistic regression on keys and pointer."""
_AUXILIARY = frozenset(channel.name for channel in CHANNELS if channel.auxiliary)


def compare(gallery: Mapping[str, Sequence[Entry]], probes: Sequence[Entry], weights: Path) -> Array:
    """(probes, people) log odds. Where a probe and a person share several kinds of recording, their evidence adds."""
    kinds = [{kind for entry in entries for kind in entry.files} for entries in gallery.values()]
    for probe in {frozenset(probe.files): probe for probe in probes}.values():
        for person, own in zip(gallery, kinds, strict=True):
            if own.isdisjoint(probe.files):
                raise TypeGuardError(
                    f"{person} has no {' or '.join(probe.files)} recording to compare with {probe.name}",
                    "Add one to their folder, or leave them out",
                    code="bad_dataset",
                )
    scores = np.zeros((2, len(probes), len(gallery)))  # The main kinds' sum, then the auxiliary kinds'.
    scored = np.zeros(scores.shape, bool)
    for kind, description in library.kinds().items():
        rows = [row for row, probe in enumerate(probes) if kind in probe.files]
        columns = [column for column, own in enumerate(kinds) if kind in own]
        if not rows or not columns:
            continue
        recogniser, people = load_recogniser(description, weights), list(gallery.values())
        templates = [
            recogniser.enrol([entry.read(kind) for entry in people[column] if kind in entry.files])
            for column in progress(columns, "Enrolling")
        ]
        for first in progress(range(0, len(rows), PROBES_AT_ONCE), "Scoring"):
            found = {
                row: recording
                for row in rows[first : first + PROBES_AT_ONCE]
                if (recording := _scorable(probes[row], description)) is not None
            }
            if found:
                cells = int(kind in _AUXILIARY), *np.ix_(list(found), columns)
                own_scores = recogniser.score(templates, list(found.values()))
                scores[cells] += np.where(np.isfinite(own_scores), own_scores, 0)
                scored[cells] |= np.isfinite(own_scores)
    main, auxiliary = scores
    weight = np.where(scored[0], AUXILIARY_WEIGHT, 1)
    total = main + auxiliary * weight
    return np.where(scored.any(0), total, NOTHING_FOUND)


def _scorable(probe: Entry, kind: Kind) -> Any:
    try:
        recording = probe.read(kind.name)
    except NothingFound:
        return None
    return recording if kind.shows_maker(recording) else None
