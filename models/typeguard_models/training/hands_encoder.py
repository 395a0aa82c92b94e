"""Trains StyleNet to know a style in another sitting, and to see which finger makes a press."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from typeguard_daemon.channels.hands.network_input import CHANNELS, KEY_CHANNELS
from typeguard_daemon.channels.hands.recording import JOINTS
from typeguard_daemon.channels.hands.windows import SAMPLES
from typeguard_models.networks.stylenet import EMBEDDING, Encoder
from typeguard_models.training.export import export_onnx
from typeguard_models.training.hands_batches import HABITS, SITTINGS, WINDOWS, RealPerson, batch, simulated_people
from typeguard_models.training.loop import optimise
from typeguard_models.training.prefetch import Prefetcher, spare_cores

_SHARPNESS = 8
_HABIT_WEIGHT = 3


@dataclass(frozen=True)
class Schedule:
    steps: int
    typists: int
    """How many are simulated for the whole run."""
    typists_per_step: int
    learning_rate: float


def matching_loss(styles: Tensor, seen: Tensor) -> Tensor:
    """Contrastive loss on (people, SITTINGS, WINDOWS, hands, D): each must be nearest its person's other sitting."""
    others = styles.mean(2, keepdim=True).flip(1)
    distance = (styles[:, None] - others).square().mean(-1)
    # Heavy tails, so that one badly tracked window does not steer a step.
    own = (-_SHARPNESS * torch.log1p(distance)).log_softmax(1).diagonal().movedim(-1, 0)
    return -(own * seen).sum() / seen.sum()


def finger_loss(logits: Tensor, strikes: Tensor) -> Tensor:
    """(windows, hands, 32, 5) against (windows, 32, 10): among ten fingers, and for each hand seen alone."""
    together = (strikes * logits.transpose(1, 2).flatten(2).log_softmax(-1)).sum()
    by_hand = torch.unflatten(strikes, 2, (2, 5)).transpose(1, 2)
    by_hand = torch.cat([by_hand, by_hand.flip(1).sum(-1, keepdim=True)], -1)
    alone = (by_hand * nn.functional.pad(logits, (0, 1)).log_softmax(-1)).sum()
    return -(together + alone / 4) / strikes.sum().clamp(min=1)


def train_encoder(encoder: Encoder, real: Sequence[RealPerson], schedule: Schedule, checkpoint: Path) -> None:
    """The style's first values also estimate the simulated typist's habits, which teaches far faster than matching."""
    simulated = simulated_people(schedule.typists, spare_cores())
    batches = Prefetcher(partial(batch, simulated, real, schedule.typists_per_step), schedule.steps, spare_cores())

    def loss(step: int) -> Tensor:
        joints, keys, habits, strikes = batches(step)
        styles, fingers = (output.float() for output in encoder(joints, keys))
        styles = styles.view(-1, SITTINGS, WINDOWS, 2, EMBEDDING)
        total: Tensor = (
            matching_loss(styles, joints[..., -1].amax((1, 2)).view(styles.shape[:-1]))
            + _HABIT_WEIGHT * (styles[: len(habits), ..., :HABITS] - habits[:, None, None]).square().mean()
            + finger_loss(fingers.unflatten(0, (-1, 2))[: len(strikes)], strikes)
        )
        return total

    optimise(
        encoder, loss, schedule.steps, checkpoint, learning_rate=schedule.learning_rate, bfloat16=True, label="hands"
    )


def export_encoder(encoder: Encoder, path: Path) -> None:
    inputs = {"joints": torch.zeros(2, SAMPLES, JOINTS, CHANNELS), "keys": torch.zeros(2, SAMPLES, KEY_CHANNELS)}
    export_onnx(encoder, inputs, ["style", "fingers"], path)
