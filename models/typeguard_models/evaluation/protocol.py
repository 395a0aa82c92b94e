"""Enrols the start of each person's recordings, and probes everyone with the rest. Works on any data set."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.gaps import LONG_GAP_S
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.channels.pointer.recording import Pointer
from typeguard_daemon.comparison import PROBES_AT_ONCE
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.library import Entry
from typeguard_daemon.progress import progress
from typeguard_daemon.recognition import Recogniser, Template

_ENROLMENT_PIECES = {"keys": 20, "hands": 10, "strokes": 5, "motion": 5, "face": 3, "pointer": 240}
_PIECE_KEYS, _PIECE_S = 50, 4.0
_POINTER_PIECE_S = 15.0
_FORGED = "forged-"


@dataclass(frozen=True)
class Trial:
    """One person's part in the protocol."""

    template: Template
    probes: Sequence[Any]
    forgeries: Sequence[Any] = ()


@dataclass(frozen=True)
class Scores:
    people: list[str]
    matrix: Array
    """(probes, people)"""
    maker: Array
    """(probes) whose folder each probe is from."""
    forged: Array
    """(probes) whether it is someone else imitating that person."""
    rivals: Array
    """(people, people) who is compared with whom."""

    def genuine(self, person: int) -> Array:
        return np.asarray(self.matrix[(self.maker == person) & ~self.forged, person])

    def strangers(self, person: int) -> Array:
        return np.asarray(self.matrix[self.rivals[person, self.maker] & ~self.forged, person])

    def forgeries(self, person: int) -> Array:
        return np.asarray(self.matrix[(self.maker == person) & self.forged, person])

    def identified(self) -> float:
        """The share of genuine probes whose own person scores highest among their rivals."""
        maker = self.maker[~self.forged]
        allowed = (self.rivals | np.eye(len(self.people), dtype=bool))[maker]
        return float(np.mean(np.where(allowed, self.matrix[~self.forged], -np.inf).argmax(1) == maker))


def chosen_kind(people: Mapping[str, Sequence[Entry]], wanted: str) -> str:
    """The kind of recording to evaluate: `wanted`, or else the commonest."""
    counts = Counter(kind for entries in people.values() for entry in entries for kind in entry.files)
    if wanted and wanted not in counts:
        cause = f"The data set holds no {wanted[:40]!r} recordings"
        raise TypeGuardError(cause, f"Choose from {', '.join(counts)}", code="bad_dataset")
    return wanted or counts.most_common(1)[0][0]


def pieces(recording: Any) -> Sequence[Any]:
    """Long typing is cut into stretches like those that the engine judges."""
    if isinstance(recording, Keys) and len(recording) >= 3 * _PIECE_KEYS:
        return key_pieces(recording)
    if isinstance(recording, Pointer) and len(cut := pointer_pieces(recording, _POINTER_PIECE_S)) >= 4:
        return cut
    return hand_pieces(recording) if isinstance(recording, Hands) else [recording]


def key_pieces(keys: Keys) -> list[Keys]:
    return [keys[at : at + _PIECE_KEYS] for at in range(0, len(keys) - _PIECE_KEYS + 1, _PIECE_KEYS)]


def hand_pieces(hands: Hands) -> list[Hands]:
    if hands.t[-1] - hands.t[0] < 3 * _PIECE_S:
        return [hands]
    starts = hands.t[0] + _PIECE_S * np.unique((hands.t - hands.t[0]) // _PIECE_S)[:-1]
    parts = (hands.between(start, start + _PIECE_S) for start in starts)
    return [part for part in parts if np.isfinite(part.joints).any()]


def pointer_pieces(pointer: Pointer, length_s: float) -> list[Pointer]:
    """Consecutive pieces of so much use. A last piece of less than two thirds of it is left out."""
    gaps_s = np.diff(pointer.t_s, prepend=pointer.t_s[:1])
    used_s = np.where(gaps_s > LONG_GAP_S, 0, gaps_s).cumsum()
    edges = np.searchsorted(used_s, length_s * np.arange(int(used_s.max(initial=0) / length_s + 4 / 3)))
    return [pointer[start:stop] for start, stop in pairwise(edges) if stop > start]


def chosen(entries: Sequence[Entry], kind: str, forged: bool = False) -> list[Entry]:
    return [entry for entry in entries if kind in entry.files and entry.name.lower().startswith(_FORGED) == forged]


def own_pieces(entries: Sequence[Entry], kind: str, forged: bool = False) -> list[Any]:
    return [piece for entry in chosen(entries, kind, forged) for piece in pieces(entry.read(kind))]


def enrolment_size(person: str, kind: str, available: int, wanted: int) -> int:
    if available <= (count := max(1, wanted)):
        raise TypeGuardError(
            f"{person} has no {kind} left to probe with after enrolment",
            "Add recordings, or lower --enrol",
            code="bad_dataset",
        )
    return count


def rivals_among(people: Sequence[str], same_site: bool, has_forgeries: bool) -> Array:
    site = np.array([name.rpartition("-")[0] if same_site else "" for name in people])
    rivals = (site[:, None] == site) & ~np.eye(len(people), dtype=bool)
    if not rivals.any() and not has_forgeries:
        raise TypeGuardError(
            "There is nobody to compare anyone with", "Add a second person, or forged-* recordings", code="bad_dataset"
        )
    return np.asarray(rivals)


def run_protocol(
    people: Mapping[str, Sequence[Entry]],
    kind: str,
    recogniser: Recogniser[Any],
    enrol: int | None,
    most_probes: int,
    same_site: bool,
) -> Scores:
    trials = {}
    for name, entries in progress(people.items(), "Enrolling", len(people)):
        genuine = own_pieces(entries, kind)
        count = enrolment_size(name, kind, len(genuine), enrol or min(_ENROLMENT_PIECES[kind], len(genuine) // 3))
        probes, forgeries = genuine[count : count + most_probes], own_pieces(entries, kind, forged=True)
        trials[name] = Trial(recogniser.enrol(genuine[:count]), probes, forgeries)
    return score_trials(trials, recogniser, same_site)


def score_trials(people: Mapping[str, Trial], recogniser: Recogniser[Any], same_site: bool) -> Scores:
    templates, probes, maker, forged = [trial.template for trial in people.values()], list[Any](), [], []
    for person, trial in enumerate(people.values()):
        for is_forged, own in ((False, trial.probes), (True, trial.forgeries)):
            probes += own
            maker += [person] * len(own)
            forged += [is_forged] * len(own)
    rivals = rivals_among(list(people), same_site, any(forged))
    matrix = [
        recogniser.score(templates, probes[at : at + PROBES_AT_ONCE])
        for at in progress(range(0, len(probes), PROBES_AT_ONCE), "Scoring")
    ]
    return Scores(list(people), np.concatenate(matrix), np.array(maker), np.array(forged), rivals)
