"""The landmark network in int8, with the repairs that keep it close to the original."""

import copy
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import onnx
from onnxruntime import quantization

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.hands.tracking.framing import around_joints
from typeguard_daemon.channels.hands.tracking.networks import LANDMARK_SIDE
from typeguard_daemon.inference import Network
from typeguard_models.hand_pose.simplify import RELU6_CEILING, rewrite, weights
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.render import render
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist

INPUT = "bgra"
_HEADROOM = 1.3
_MOST_GAIN = 16.0
_EQUALISED_ACTIVATIONS = 8  # Later ones lose little, and rendered hands say less about their range.


def quantise(model: onnx.ModelProto, out: Path) -> None:
    _widen_stem(model)
    depthwise = [tensor.name for tensor in model.graph.initializer if len(tensor.dims) == 4 and tensor.dims[1] == 1]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "float.onnx"
        _equalise(model, path)
        onnx.save(model, path)
        quantization.quantize_static(
            path,
            out,
            _Crops(),
            op_types_to_quantize=["Conv", "Clip", "Add", "Transpose"],
            per_channel=True,
            reduce_range=True,  # With all eight bits, matrix products overflow on x86 processors that lack VNNI.
            extra_options={"TensorQuantOverrides": {name: [{"axis": 0, "reduce_range": False}] for name in depthwise}},
            activation_type=quantization.QuantType.QUInt8,
        )


def _widen_stem(model: onnx.ModelProto) -> None:
    """Pads the first 24 channels to 32 with zeros: the fast depthwise kernel needs a multiple of 16."""

    def padded(values: Array, axis: int) -> Array:
        return np.concatenate([values, 0 * values.take(range(8), axis)], axis)

    first, depthwise, projection = [node for node in model.graph.node if node.op_type == "Conv"][:3]
    for name in (*first.input[1:], *depthwise.input[1:]):
        rewrite(model, name, partial(padded, axis=0))
    rewrite(model, projection.input[1], partial(padded, axis=1))
    next(attribute for attribute in depthwise.attribute if attribute.name == "group").i = 32


def _equalise(model: onnx.ModelProto, scratch: Path) -> None:
    """Cross-layer equalisation: scales up channels that would use few of the 256 levels, and scales them back after.

    The next layer's bias is also corrected for the mean error of rounding its weights.
    """
    nodes = list(model.graph.node)
    clips = [
        index for index, node in enumerate(nodes[:-1]) if (node.op_type, nodes[index + 1].op_type) == ("Clip", "Conv")
    ]
    probe = copy.deepcopy(model)
    probe.graph.output.extend(onnx.ValueInfoProto(name=nodes[index].output[0]) for index in clips)
    onnx.save(probe, scratch)
    network = Network(scratch)
    seen = [[(out.max((0, 2, 3)), out.mean((0, 2, 3))) for out in network(crop[INPUT])[2:]] for crop in _crops()]
    means = []
    for rank, (index, layer) in enumerate(zip(clips, zip(*seen, strict=True), strict=True)):
        peak, mean = np.max(layer, 0)[0], np.mean(layer, 0)[1]
        gain = (RELU6_CEILING / (_HEADROOM * peak + 1e-6)).clip(1, _MOST_GAIN if rank < _EQUALISED_ACTIVATIONS else 1)
        _amplify(model, nodes[index - 1], nodes[index + 1], gain)
        means.append(mean * gain)
    for index, mean in zip(clips, means, strict=True):
        kernel = weights(model, nodes[index + 1].input[1])
        step = np.abs(kernel).max((1, 2, 3), keepdims=True) / (127 if kernel.shape[1] == 1 else 64) + 1e-12
        lost = ((kernel - (kernel / step).round() * step) * _along_inputs(mean, kernel)).sum((1, 2, 3))
        rewrite(model, nodes[index + 1].input[2], partial(np.add, lost))


def _amplify(model: onnx.ModelProto, maker: onnx.NodeProto, reader: onnx.NodeProto, gain: Array) -> None:
    rewrite(model, maker.input[1], lambda kernel: kernel * gain[:, None, None, None])
    rewrite(model, maker.input[2], lambda bias: bias * gain)
    rewrite(model, reader.input[1], lambda kernel: kernel / _along_inputs(gain, kernel))


def _along_inputs(values: Array, kernel: Array) -> Array:
    depthwise = kernel.shape[1] == 1
    return values[:, None, None, None] if depthwise else values[:, None, None]


def _crops(count: int = 120) -> Iterator[dict[str, Array]]:
    """Rendered hands under varied light and clutter, so that activations span what real pictures give."""
    rng = np.random.default_rng(0)
    for seed in range(count):
        take = Take.lasting(typist(seed), 0.1, replace(Camera.random(rng), fps=10), rng)
        image = next(render(take)).astype(np.float32)
        cells = rng.integers(6, 120)
        clutter = cv2.resize(rng.normal(0, rng.uniform(0, 18), (cells, cells, 3)), image.shape[1::-1])
        lit = (image - 110) * rng.uniform(0.5, 1.5) * rng.lognormal(0, 0.1, 3) + rng.uniform(60, 150) + clutter
        region = around_joints(take.camera.project(take.joints_mm[0, seed % 2])[0])
        yield {INPUT: region.crop(lit.clip(0, 255).astype(np.uint8), LANDMARK_SIDE)[None]}


class _Crops(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self) -> None:
        self._crops = _crops()

    def get_next(self) -> dict[str, Array] | None:
        return next(self._crops, None)
