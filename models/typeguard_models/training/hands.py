"""Trains the hand channel. `python -m typeguard_models.training.hands DATA OUT` rebuilds the shipped weights."""

from pathlib import Path

import torch
import typer

from typeguard_daemon.choices import Scorers
from typeguard_daemon.inference import Network
from typeguard_daemon.recognition.hands.recogniser import weight_files
from typeguard_models.evaluation.hands_data import filmed_scenes, scenes, typing_scenes
from typeguard_models.evaluation.hands_sources import CLIP_SETS, public_sources
from typeguard_models.networks.stylenet import Design, Encoder
from typeguard_models.training.hands_calibration import fit_covariances, fit_fusion
from typeguard_models.training.hands_encoder import export_encoder, train_encoder

_STEPS = {Scorers.WORKPLACE: 2400, Scorers.STANDARD: 500}  # In this order: the second carries on from the first.


def rebuild(data: Path, out: Path) -> None:
    """DATA holds hands-typing, hands-shrec and hands-wlasl. Run it again to resume."""
    torch.manual_seed(0)
    encoder = Encoder(Design())
    for scorers, steps in _STEPS.items():
        clips = (scenes(data / name, "train") for name in CLIP_SETS[scorers])
        sources = [filmed_scenes(out, "train"), typing_scenes(data), *clips]
        train_encoder(encoder, sources, steps, out / f"hands-{scorers}.pt")
        graph, calibration = weight_files(out, scorers)
        export_encoder(encoder, graph)
        train, validation = (
            public_sources(data, out, split, scorers, Network(graph)) for split in ("train", "validation")
        )
        fit_fusion(fit_covariances(list(train.values())), list(validation.values())).save(calibration)


if __name__ == "__main__":
    typer.run(rebuild)
