"""Trains the hand channel. `python -m typeguard_models.training.hands DATA OUT` rebuilds the shipped weights."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import typer

from typeguard_daemon.channels.hands.recogniser import CALIBRATION, GESTURE_MODEL, GRAPH
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.inference import Network
from typeguard_models.evaluation.hands_data import read_typing, scenes, typing_paths
from typeguard_models.evaluation.hands_sources import (
    clip_source,
    public_sources,
    simulated_source,
    simulated_sources,
    typing_source,
)
from typeguard_models.evaluation.protocol import hand_pieces
from typeguard_models.networks.stylenet import Design, Encoder
from typeguard_models.training.export import load_state, save_state
from typeguard_models.training.hands_calibration import Source, fit_covariances, fit_fusion, fit_gestures
from typeguard_models.training.hands_encoder import Schedule, export_encoder, train_encoder

STATE = "hands-state.npz"
_CHECKPOINT = "hands.pt"
SHIPPED = Schedule(steps=2200, typists=2400, typists_per_step=12, learning_rate=6e-3)
_TYPISTS_PER_SMALL_STEP = 12  # Small enough for a CPU.


def rebuild(data: Path, out: Path) -> None:
    """DATA holds hands-typing and hands-shrec. Run it again to resume."""
    torch.manual_seed(0)
    encoder = Encoder(Design())
    train_encoder(encoder, [[read_typing(path) for path in typing_paths(data, "train")]], SHIPPED, out / _CHECKPOINT)
    stylenet = _export(encoder, out)
    (people,) = scenes(data / "hands-shrec", "train", "validation")
    np.savez_compressed(out / GESTURE_MODEL, allow_pickle=False, **fit_gestures(people))
    typing, gestures = (
        typing_source(data, "train", stylenet),
        clip_source(scenes(data / "hands-shrec", "train"), stylenet),
    )
    validation = public_sources(data, out, "validation", stylenet)
    _calibrate([typing, gestures], [typing], list(validation.values()), stylenet, out, desks=12)


def train_hands(people: Sequence[Sequence[Hands]], out: Path, steps: int, start: Path | None) -> None:
    """Trains on people who share a set-up, from the weights in the folder `start`, beside simulated typists.

    A quarter of the people, and at least two, are kept back to calibrate the scores.
    """
    pieces = [[piece for hands in person for piece in hand_pieces(hands)] for person in people]
    if len(pieces) < 4 or min(map(len, pieces)) < 2:
        raise TypeGuardError(
            "There are too few hands to train on", "Give at least four people two recordings each", code="bad_dataset"
        )
    held = max(2, len(people) // 4)
    torch.manual_seed(0)
    encoder = Encoder(Design())
    if start:
        load_state(encoder, start / STATE)
    real = [[(hands, None) for hands in person] for person in pieces[held:]]
    typists = min(steps + _TYPISTS_PER_SMALL_STEP, SHIPPED.typists)
    schedule = Schedule(steps, typists, _TYPISTS_PER_SMALL_STEP, 5e-4 if start else SHIPPED.learning_rate)
    train_encoder(encoder, real, schedule, out / _CHECKPOINT)
    stylenet = _export(encoder, out)
    validation = [*simulated_sources("validation", stylenet, desks=3).values(), clip_source([pieces[:held]], stylenet)]
    _calibrate([clip_source([pieces[held:]], stylenet)], [], validation, stylenet, out, desks=6)


def _export(encoder: Encoder, out: Path) -> Network:
    save_state(encoder, out / STATE)
    export_encoder(encoder, out / GRAPH)
    return Network(out / GRAPH)


def _calibrate(
    real: list[Source], real_views: list[Source], validation: list[Source], stylenet: Network, out: Path, desks: int
) -> None:
    covariances = fit_covariances(
        [simulated_source("train", "nothing", stylenet, desks=desks), *real],
        [simulated_source("train", "view", stylenet, desks=desks), *real_views],
        simulated_source("train", "day and view", stylenet, desks=2 * desks),
    )
    fit_fusion(covariances, validation).save(out / CALIBRATION)


if __name__ == "__main__":
    typer.run(rebuild)
