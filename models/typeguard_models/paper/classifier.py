"""StyleNet as the paper uses it, a classifier over known people from one hand."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.network_input import joint_channels
from typeguard_daemon.channels.hands.upright import upright
from typeguard_daemon.channels.hands.windows import Windows
from typeguard_models.networks.stylenet import Design, StyleNet
from typeguard_models.paper.clips import Clips
from typeguard_models.simulator.days import tracker_bias
from typeguard_models.training.hands_faults import lose_joints
from typeguard_models.training.loop import best_device, optimise
from typeguard_models.training.prefetch import Prefetcher

type Classifier = Callable[[Array], Array]
"""From (N, 32, 21, 3) windows to (N, people) log probabilities, each row up to a constant."""

_LOSING_JOINTS = 0.4
_WINDOWS_PER_TEST = 5


@dataclass(frozen=True)
class Training:
    """What every classifier in an experiment learns from."""

    clips: Clips
    known: int
    """How many people are to be identified. Those with higher numbers only show how people differ."""
    view_changes: bool
    drift: float

    def windows(self, count: int, seed: int) -> tuple[Array, Array]:
        """Random windows and their people. Unlike the paper's, they have drifting bones and lost joints."""
        rng = np.random.default_rng(seed)
        odds = np.where(self.clips.people < self.known, 4, 1)
        chosen = rng.choice(len(odds), count, p=odds / odds.sum())
        windows = self.clips.windows(chosen, rng.random(count))
        windows += np.float32(self.drift) * tracker_bias(windows, rng)
        lose_joints(windows, rng, _LOSING_JOINTS)
        return windows, self.clips.people[chosen]

    def aligned(self, windows: Array) -> Array:
        return upright(windows) if self.view_changes else windows


def train_stylenet(design: Design, training: Training, steps: int, batch_size: int, checkpoint: Path) -> Classifier:
    torch.manual_seed(0)
    net = StyleNet(design, 1 + int(training.clips.people.max()))
    sample = training.aligned(training.windows(200, steps)[0])
    usual, size = np.nanmean(sample, (0, 1)), np.median(Windows.of(sample).size)

    def channels(windows: Array) -> Array:
        # Measured from the usual pose, so that the zero of a lost joint is no outlier.
        return joint_channels((training.aligned(windows) - usual) / size)

    def batch(step: int) -> tuple[Array, Array]:
        windows, people = training.windows(batch_size, step)
        return channels(windows), people

    def loss(step: int) -> Tensor:
        joints, people = batches(step)
        return torch.nn.functional.cross_entropy(net(joints).float(), people, label_smoothing=0.1)

    @torch.no_grad()
    def classify(windows: Array) -> Array:
        joints = torch.from_numpy(channels(windows)).to(best_device())
        return torch.cat([net(some) for some in torch.split(joints, batch_size)])[:, : training.known].cpu().numpy()

    batches = Prefetcher(batch, steps, workers=0)
    optimise(net, loss, steps, checkpoint, learning_rate=6e-3, bfloat16=True, label=checkpoint.stem)
    net.to(best_device())
    return classify


def accuracy(classify: Classifier, clips: Clips) -> float:
    """The share of clips that are identified by the votes of windows spread evenly over them."""
    every = np.arange(len(clips.people))
    shares = np.linspace(0, 1, _WINDOWS_PER_TEST)
    votes = np.stack([classify(clips.windows(every, np.array(share))) for share in shares]).sum(0)
    return float(np.mean(votes.argmax(1) == clips.people))
