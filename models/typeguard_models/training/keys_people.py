"""The people in a data set of key recordings, and which of them may be trained on. Needs no PyTorch."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from typeguard_daemon.channels.keys.features import PAUSE_S
from typeguard_daemon.channels.keys.recording import Keys, read_keys
from typeguard_daemon.errors import TypeGuardError

type Person = list[Keys]
"""Recordings in the order of their file names."""

NEVER_TRAINED_ON = ("keys-villani",)
_MOST_HELD_OUT = 150


@dataclass(frozen=True)
class Split:
    """Folders of people. Those held out are a fifth each, chosen by a hash of the name, and none if that is one."""

    training: list[Path]
    validation: list[Path]
    test: list[Path]


def split(dataset: Path) -> Split:
    """A set that is not trained on is halved between validation and test."""
    folders = [folder for folder in dataset.iterdir() if _key_files(folder)] if dataset.is_dir() else []
    if len(folders) < 2:
        raise TypeGuardError(
            f"{dataset} has key recordings of fewer than two people",
            "Give each person a subfolder of .keys.csv files",
            code="bad_dataset",
        )
    folders.sort(key=lambda folder: hashlib.sha256(folder.name.encode()).digest())
    if dataset.name in NEVER_TRAINED_ON:
        return Split([], folders[len(folders) // 2 :], folders[: len(folders) // 2])
    held = min(len(folders) // 5, _MOST_HELD_OUT) if len(folders) >= 10 else 0
    return Split(folders[2 * held :], folders[held : 2 * held], folders[:held])


def read_people(folders: Sequence[Path]) -> list[Person]:
    return [[read_keys(path) for path in _key_files(folder)] for folder in folders]


def joined(person: Person, pause_s: float = 3 * PAUSE_S) -> Keys:
    """All recordings on one clock, with a pause between them."""
    starts = np.cumsum([0, *(keys.down_s[-1] - keys.down_s[0] + pause_s for keys in person[:-1])])
    shifted = [(keys, start - keys.down_s[0]) for keys, start in zip(person, starts, strict=True)]
    return Keys(
        np.concatenate([keys.code for keys in person]),
        np.concatenate([keys.down_s + shift for keys, shift in shifted]),
        np.concatenate([keys.up_s + shift for keys, shift in shifted]),
    )


def _key_files(folder: Path) -> list[Path]:
    paths = folder.glob("*") if folder.is_dir() else ()
    return sorted(p for p in paths if p.name.lower().endswith(".keys.csv") and not p.name.startswith(("forged-", ".")))
