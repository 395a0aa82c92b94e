"""StyleNet as the paper uses it, a classifier over known people from one hand, and plain geometry beside it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import Tensor

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands import geometry
from typeguard_daemon.channels.hands.network_input import joint_channels
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.hands.windows import SPAN_S, Windows, resample, window_starts
from typeguard_models.networks.stylenet import Design, StyleNet
from typeguard_models.simulator.days import tracker_bias
from typeguard_models.training.hands_batches import lose_joints
from typeguard_models.training.loop import best_device, optimise

type Clips = Sequence[tuple[int, Hands]]
"""Each clip with the number of its person."""
type Classifier = Callable[[Array], Array]
"""From (N, 32, 21, 3) windows to (N, people) log probabilities."""

_BATCH = 32
_SECOND_HAND = 1
_GEOMETRY_WINDOWS = 4000
_LOSING_JOINTS = 0.4


def _training_windows(clips: Clips, count: int, seed: int) -> tuple[Array, Array]:
    """Random windows and their people. Unlike the paper's, they have drifting bones and lost joints."""
    rng = np.random.default_rng(seed)
    people, chosen = zip(*(clips[index] for index in rng.integers(len(clips), size=count)), strict=True)
    both = [resample(one, one.t[0] + rng.random(1) * max(0.1, np.ptp(one.t) - SPAN_S)) for one in chosen]
    windows = np.concatenate(both)[:, _SECOND_HAND]
    windows += tracker_bias(windows, rng)
    lose_joints(windows, rng, _LOSING_JOINTS)
    return windows, np.array(people)


def train_stylenet(design: Design, clips: Clips, steps: int, checkpoint: Path) -> Classifier:
    torch.manual_seed(0)
    net = StyleNet(design, 1 + max(person for person, _ in clips))
    sample, _ = _training_windows(clips, 200, steps)
    usual, size = np.nanmean(sample, (0, 1)), np.median(Windows.of(sample).size)

    def logits(windows: Array) -> Tensor:
        # Measured from the usual pose, so that the zero of a lost joint is no outlier.
        channels = torch.from_numpy(joint_channels((windows - usual) / size))
        scores: Tensor = net(channels.to(net.stream_weights.device))
        return scores.float()

    def loss(step: int) -> Tensor:
        windows, people = _training_windows(clips, _BATCH, step)
        targets = torch.from_numpy(people).to(best_device())
        return torch.nn.functional.cross_entropy(logits(windows), targets, label_smoothing=0.1)

    optimise(net, loss, steps, checkpoint, learning_rate=1e-2, bfloat16=True, label=checkpoint.stem)
    return lambda windows: np.concatenate(
        [logits(some).detach().log_softmax(1).numpy() for some in np.array_split(windows, 1 + len(windows) // _BATCH)]
    )


def train_geometry(clips: Clips) -> Classifier:
    """Linear discriminant analysis of bones, posture, place and amount of motion."""

    def measures(joints: Array) -> Array:
        windows = Windows.of(joints)
        parts = geometry.bone_lengths, geometry.posture, geometry.place, geometry.motion
        return np.hstack([part(windows) for part in parts])

    windows, people = _training_windows(clips, _GEOMETRY_WINDOWS, 0)
    model = make_pipeline(SimpleImputer(), StandardScaler(), LinearDiscriminantAnalysis("lsqr", shrinkage=0.05))
    model.fit(measures(windows), people)
    return lambda joints: np.asarray(model.decision_function(measures(joints)))


def accuracy(classify: Classifier, clips: Clips) -> float:
    windows = [resample(hands, window_starts(hands, SPAN_S))[:, _SECOND_HAND] for _, hands in clips]
    votes = np.split(classify(np.concatenate(windows)), np.cumsum([len(own) for own in windows])[:-1])
    return float(np.mean([own.sum(0).argmax() == person for own, (person, _) in zip(votes, clips, strict=True)]))
