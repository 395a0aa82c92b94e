"""The people in a data set of pointer recordings, and the same recordings as other devices would report them."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from typeguard_daemon.channels.pointer.recording import EVENT_NAMES, Pointer, read_pointer
from typeguard_daemon.errors import TypeGuardError
from typeguard_models.training.keys_people import Split

type Person = list[Pointer]
"""Recordings in the order of their file names."""

_MOVE = EVENT_NAMES.index("move")
_PATTERN = "*.pointer.csv"
_LONGEST_REPORT_GAP_S = 0.04


def people_folders(dataset: Path) -> list[Path]:
    """In the order of a hash of their names."""
    folders = {path.parent for path in dataset.glob(f"*/{_PATTERN}")}
    if len(folders) < 2:
        raise TypeGuardError(
            f"{dataset} has pointer recordings of fewer than two people",
            "Give each person a subfolder of .pointer.csv files",
            code="bad_dataset",
        )
    return sorted(folders, key=lambda folder: hashlib.sha256(folder.name.encode()).digest())


def split(dataset: Path) -> Split:
    folders = people_folders(dataset)
    held = len(folders) // 5
    return Split(folders[2 * held :], folders[held : 2 * held], folders[:held])


def read_people(folders: Sequence[Path]) -> list[Person]:
    return [[read_pointer(path) for path in sorted(folder.glob(_PATTERN))] for folder in folders]


def on_grid(pointer: Pointer, step_s: float) -> Pointer:
    """Every time rounded down to the grid, and only the last move of each step kept."""
    step = np.floor(pointer.t_s / step_s)
    moves = np.flatnonzero(pointer.code == _MOVE)
    keep = np.ones(len(pointer), bool)
    keep[moves[:-1][np.diff(step[moves]) == 0]] = False
    return replace(pointer, t_s=step * step_s)[keep]


def resampled(pointer: Pointer, period_s: float) -> Pointer:
    """As a device that reports every `period_s` would have given it, in whole pixels."""
    moves, others = pointer[pointer.code == _MOVE], pointer[pointer.code != _MOVE]
    if not len(moves):
        return pointer
    # After a rest, the movement began one report before it was first seen.
    resumes = np.flatnonzero(np.diff(moves.t_s) > _LONGEST_REPORT_GAP_S) + 1
    known_s = np.insert(moves.t_s, resumes, moves.t_s[resumes] - _LONGEST_REPORT_GAP_S / 3)
    known_xy = np.insert(moves.xy, resumes, moves.xy[resumes - 1], axis=0)
    reach = np.arange(-int(_LONGEST_REPORT_GAP_S / period_s), 1)
    t_s = np.unique(np.ceil(moves.t_s / period_s)[:, None] + reach) * period_s
    xy = np.stack([np.interp(t_s, known_s, axis) for axis in known_xy.T], axis=1).round()
    changed = np.diff(xy, axis=0, prepend=np.inf).any(1)
    t_s = np.r_[t_s[changed], others.t_s]
    code = np.r_[np.full(changed.sum(), _MOVE, np.int8), others.code]
    return Pointer(t_s, code, np.r_[xy[changed], others.xy])[np.argsort(t_s, kind="stable")]


def throttled(pointer: Pointer, interval_s: float) -> Pointer:
    """As a remote desktop passes it on: a move is held back until `interval_s` has passed, or a button changes."""
    events, held, sent_s = [], None, -np.inf
    for event in pointer.events():
        if event.name == "move" and event.t_s - sent_s < interval_s:
            held = event
            continue
        if held and event.name != "move":
            events.append(held._replace(t_s=event.t_s))
        events.append(event)
        held, sent_s = None, event.t_s
    return Pointer.from_events(events)
