"""StyleNet (Gelberg, Mendelovic and Raviv, "Skeleton-Based Typing Style Learning For Person Identification").

Equation numbers are the paper's. Features are (batch, nodes, frames, channels) throughout, which makes the graph
product and the 1x1 convolutions plain matrix products.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from typeguard_daemon.channels.hands.network_input import CHANNELS, KEY_CHANNELS
from typeguard_daemon.channels.hands.recording import JOINTS, PARENT
from typeguard_daemon.channels.hands.windows import SAMPLES

EMBEDDING = 32
_FLAT_CHANNELS = [0, 1, 3, 4, 6, 7, 9]  # All but depth, which a webcam does not give.


@dataclass(frozen=True)
class Design:
    """By default a node is the palm or a whole finger, and there are four layers, so that a laptop hardly notices it.

    With the last three units off, this is the two-stream AGCN that the paper starts from.
    """

    width: int = 32
    nodes: tuple[tuple[int, ...], ...] = ((0, 5, 9, 17), *(tuple(range(root, root + 4)) for root in range(1, 21, 4)))
    """The joints of each node."""
    parents: tuple[int, ...] = (0, 0, 0, 0, 0, 0)
    layers: tuple[tuple[int, int], ...] = ((1, 1), (1, 1), (1, 2), (2, 2))
    """Each layer's channels, in widths, and its stride."""
    kernel: int = 5
    spatial_non_local: bool = True
    temporal_non_local: bool = True
    downsampling: bool = True


PAPER_SIZE = Design(
    width=64,
    nodes=tuple((joint,) for joint in range(JOINTS)),
    parents=tuple(PARENT),
    layers=((1, 1), (1, 1), (1, 1), (1, 1), (2, 2), (2, 1), (2, 1), (4, 2), (4, 1), (4, 1)),
    kernel=9,
)


def hand_graph(parents: tuple[int, ...]) -> Tensor:
    """Eq. 2: (3, nodes, nodes) normalised links to a node itself, towards the wrist and away from it."""
    nodes = len(parents)
    inward = torch.zeros(nodes, nodes)
    inward[range(1, nodes), list(parents[1:])] = 1
    subsets = torch.stack([torch.eye(nodes), inward, inward.T])
    rows, columns = subsets.sum(2, keepdim=True) + 0.001, subsets.sum(1, keepdim=True) + 0.001
    return subsets / (rows * columns).sqrt()


class ChannelNorm(nn.BatchNorm2d):
    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            return super().forward(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        assert self.running_mean is not None and self.running_var is not None
        gain = self.weight * (self.running_var + self.eps).rsqrt()  # Spares the exported graph two transposes.
        return x * gain + (self.bias - self.running_mean * gain)


class NonLocal(nn.Module):
    """Eq. 4 and 7: dot-product attention among the rows of (batch, rows, channels), added to its input."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.theta, self.phi, self.g = (nn.Linear(channels, channels // 2) for _ in range(3))
        self.project = nn.Linear(channels // 2, channels)
        nn.init.zeros_(self.project.weight)
        nn.init.zeros_(self.project.bias)

    def forward(self, x: Tensor) -> Tensor:
        # With no softmax the product is associative, and this order never builds the rows-by-rows matrix.
        attended: Tensor = self.project(self.theta(x) @ (self.phi(x).mT @ self.g(x) / x.shape[1]))
        return attended + x


class SpatialUnit(nn.Module):
    """Eq. 3, with the three subsets side by side."""

    fixed: Tensor

    def __init__(self, parents: tuple[int, ...], inputs: int, outputs: int, non_local: bool) -> None:
        super().__init__()
        self.register_buffer("fixed", hand_graph(parents))
        self.learned = nn.Parameter(torch.zeros_like(self.fixed))
        self.query, self.key = (nn.Linear(inputs, 3 * (outputs // 4), bias=False) for _ in range(2))
        self.weights = nn.ModuleList(nn.Linear(inputs, outputs, bias=False) for _ in range(3))
        self.non_local = NonLocal(len(parents)) if non_local else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        # Eq. 6, on each node's mean over time. Comparing every frame would cost as much as the rest of the unit.
        summary = x.mean(2)
        query, key = (part(summary).unflatten(2, (3, -1)).transpose(1, 2) for part in (self.query, self.key))
        graphs = self.fixed + self.learned + (query @ key.mT / query.shape[3]).softmax(-1)  # Eq. 5
        graphs = self.non_local(graphs.flatten(0, 1)).view(graphs.shape)  # Eq. 4
        first, second, third = (
            weight((graph @ x.flatten(2)).view(x.shape))
            for weight, graph in zip(self.weights, graphs.unbind(1), strict=True)
        )
        total: Tensor = first + second + third
        return total


class Layer(nn.Module):
    """A spatial graph unit, then a temporal unit."""

    def __init__(self, design: Design, number: int) -> None:
        super().__init__()
        widths, self.stride = design.layers[number]
        inputs, outputs = design.width * design.layers[max(number - 1, 0)][0], design.width * widths
        last, widest = len(design.layers) - 1, [size for size, _ in design.layers].index(design.layers[-1][0])
        self.spatial = SpatialUnit(design.parents, inputs, outputs, design.spatial_non_local and number == widest)
        self.spatial_norm = ChannelNorm(outputs)
        self.temporal = nn.Sequential(
            nn.Conv2d(outputs, outputs, (1, design.kernel), (1, self.stride), (0, design.kernel // 2), bias=False),
            nn.BatchNorm2d(outputs),
        )
        self.non_local = NonLocal(outputs) if design.temporal_non_local and number == last else None
        self.residual = nn.Identity() if inputs == outputs else nn.Linear(inputs, outputs)
        nn.init.constant_(self.spatial_norm.weight, 0.5)  # Layers learn sooner when each starts near identity.
        nn.init.constant_(self.temporal.get_parameter("1.weight"), 0.5)

    def forward(self, x: Tensor) -> Tensor:
        residual: Tensor = self.residual(x)
        x = (self.spatial_norm(self.spatial(x)) + residual).relu()
        x = self.temporal(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        if self.non_local:
            x = self.non_local(x.flatten(1, 2)).view(x.shape)
        return torch.relu(x + (residual if self.stride == 1 else residual[:, :, :: self.stride]))


class Downsampling(nn.Module):
    """Section 4.3: one small network, shared by all channels, reduces each channel to a value."""

    def __init__(self, nodes: int, hidden: int = 32) -> None:
        super().__init__()
        inputs = nodes * SAMPLES // 4
        self.reduce = nn.Sequential(nn.Linear(inputs, hidden), nn.BatchNorm1d(hidden), nn.ReLU(), nn.Linear(hidden, 1))

    def forward(self, x: Tensor) -> Tensor:
        values: Tensor = self.reduce(x.flatten(1, 2).mT.flatten(0, 1))
        return values.view(-1, x.shape[3])


class Stream(nn.Module):
    """From (batch, frames, nodes, inputs) to the features after each layer."""

    def __init__(self, design: Design, inputs: int) -> None:
        super().__init__()
        nodes = len(design.nodes)
        self.input_norm = nn.BatchNorm1d(nodes * inputs, eps=1e-4)
        self.entry = nn.Parameter(torch.randn(nodes, inputs, design.width) / inputs**0.5)
        self.layers = nn.ModuleList(Layer(design, number) for number in range(len(design.layers)))
        self.downsampling = Downsampling(nodes) if design.downsampling else None
        self.channels = design.width * design.layers[-1][0]

    def forward(self, x: Tensor) -> list[Tensor]:
        by_node = self.input_norm(x.flatten(2).flatten(0, 1)).unflatten(1, x.shape[2:]).transpose(0, 1)
        features = [(by_node @ self.entry).unflatten(1, (-1, SAMPLES)).transpose(0, 1).contiguous()]
        for layer in self.layers:
            features.append(layer(features[-1]))
        return features[1:]

    def pool(self, x: Tensor) -> Tensor:
        return self.downsampling(x) if self.downsampling else x.mean((1, 2))


def _bones(joints: Tensor) -> Tensor:
    """Section 4.4: each joint less its parent. The last channel says whether both are seen."""
    parents = joints[:, :, PARENT]
    seen = joints[..., -1:] * parents[..., -1:]
    return torch.cat([(joints - parents)[..., :-1] * seen, seen], -1)


def _by_node(joints: Tensor, design: Design) -> Tensor:
    members = [joint for node in design.nodes for joint in node]
    return torch.unflatten(joints[:, :, members], 2, (len(design.nodes), -1)).flatten(3)


class StyleNet(nn.Module):
    """The paper's classifier, from `joint_channels` to a score for each known person."""

    def __init__(self, design: Design, people: int) -> None:
        super().__init__()
        self.design = design
        self.joints, self.bones = (Stream(design, len(design.nodes[0]) * CHANNELS) for _ in range(2))
        self.classifiers = nn.ModuleList(
            nn.Sequential(nn.Dropout(0.3), nn.Linear(self.joints.channels, people)) for _ in range(2)
        )
        self.stream_weights = nn.Parameter(torch.ones(2))

    def forward(self, joints: Tensor) -> Tensor:
        by_joints, by_bones = (
            classify(stream.pool(stream(_by_node(x, self.design))[-1]))
            for stream, classify, x in zip(
                (self.joints, self.bones), self.classifiers, (joints, _bones(joints)), strict=True
            )
        )
        scores: Tensor = self.stream_weights[0] * by_joints + self.stream_weights[1] * by_bones  # Eq. 8
        return scores


class Encoder(nn.Module):
    """The StyleNet that ships. One stream reads joints, bones and keys together, at half the cost of two."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        self.stream = Stream(design, len(design.nodes[0]) * 2 * len(_FLAT_CHANNELS) + KEY_CHANNELS)
        # Reads each node as well as the pooled values, which cannot say which finger does what.
        self.embedder = nn.Linear(self.stream.channels * (1 + len(design.nodes)), EMBEDDING)
        self.striker = nn.Linear(design.width * len(design.nodes), 5)

    def forward(self, joints: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
        """The (batch, EMBEDDING) style, and the (batch, 32, 5) logits that a press at that time is each finger's."""
        joints = joints[..., _FLAT_CHANNELS]
        nodes = _by_node(torch.cat([joints, _bones(joints)], -1), self.design)
        features = self.stream(torch.cat([nodes, keys[:, :, None].expand(-1, -1, nodes.shape[2], -1)], -1))
        style = self.embedder(torch.cat([self.stream.pool(features[-1]), features[-1].mean(2).flatten(1)], 1))
        by_frame = [layer for layer in features if layer.shape[2] == SAMPLES][-1]
        return style, self.striker(by_frame.transpose(1, 2).flatten(2))
