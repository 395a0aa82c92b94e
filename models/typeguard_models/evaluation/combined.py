"""The protocol for several kinds at once, such as the keys and the pointer of one form. Scores are `compare`'s."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from typeguard_daemon.comparison import compare
from typeguard_daemon.library import Entry
from typeguard_models.evaluation.protocol import Scores, chosen, enrolment_size, rivals_among


def run_protocol(
    people: Mapping[str, Sequence[Entry]],
    kinds: Sequence[str],
    weights: Path,
    enrol: int | None,
    most_probes: int,
    same_site: bool,
) -> Scores:
    """Recordings stay whole, because each kind would be cut at other moments."""
    gallery, probes, maker, forged = {}, list[Entry](), [], []
    for person, (name, entries) in enumerate(people.items()):
        complete = [
            Entry(entry.name, {kind: entry.files[kind] for kind in kinds})
            for entry in entries
            if entry.files.keys() >= set(kinds)
        ]
        genuine, forgeries = chosen(complete, kinds[0]), chosen(complete, kinds[0], forged=True)
        count = enrolment_size(name, "+".join(kinds), len(genuine), enrol or len(genuine) // 3)
        gallery[name], later = genuine[:count], genuine[count : count + most_probes]
        probes += later + forgeries
        maker += [person] * len(later + forgeries)
        forged += [False] * len(later) + [True] * len(forgeries)
    rivals = rivals_among(list(people), same_site, any(forged))
    return Scores(list(people), compare(gallery, probes, weights), np.array(maker), np.array(forged), rivals)
