"""Builds dlib's 29-layer residual network as an ONNX graph from BGRA bytes to a 128-number embedding."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from typeguard_daemon.arrays import Array
from typeguard_daemon.checks.face.networks import EMBEDDING_SIZE, ENCODER_SIDE
from typeguard_models.face.dlib_file import Convolution, read_layers

_MEAN_RGB = np.array([122.782, 117.001, 104.298], np.float32)
_LEAST_INT8_WEIGHTS = 100_000
_KERNEL_ZERO = np.array(128, np.uint8)  # Signed kernels can overflow on processors without VNNI.
_PER_CHANNEL = np.array([-1, 1, 1], np.int64)


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"{operator}_{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def _constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant_{len(self.constants)}"))
        return str(self.constants[-1].name)

    def convolve(self, source: str, layer: Convolution) -> str:
        """Large kernels are quantised to 8 bits. Their input is quantised dynamically, so it needs no calibration."""
        shape = {"strides": [layer.stride] * 2, "pads": [layer.padding] * 4}
        if layer.kernel.size < _LEAST_INT8_WEIGHTS:
            return self.add("Conv", source, layer.kernel, layer.bias, **shape)
        steps = np.abs(layer.kernel).max((1, 2, 3)) / 127
        kernel = (np.rint(layer.kernel / steps[:, None, None, None]) + _KERNEL_ZERO).astype(np.uint8)
        levels, step, zero = (f"{name}_{len(self.nodes)}" for name in ("levels", "step", "zero"))
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [source], [levels, step, zero]))
        sums = self.add("ConvInteger", levels, kernel, zero, _KERNEL_ZERO, **shape)
        scale = self.add("Reshape", self.add("Mul", step, steps), _PER_CHANNEL)
        scaled = self.add("Mul", self.add("Cast", sums, to=TensorProto.FLOAT), scale)
        return self.add("Add", scaled, self.add("Reshape", layer.bias, _PER_CHANNEL))

    def pad(self, source: str, channels: int, pixels: int) -> str:
        """Pads with zeros at the end, as dlib does to the smaller tensor when it adds two of unequal shapes."""
        return self.add("Pad", source, np.array([0, 0, 0, 0, 0, channels, pixels, pixels], np.int64))


def build_encoder(serialised: bytes) -> onnx.ModelProto:
    (first, *rest), projection = read_layers(serialised)
    graph = _Graph()
    top = graph.add("Gather", graph.add("Cast", "picture", to=TensorProto.FLOAT), np.array([2, 1, 0], np.int64), axis=3)
    top = graph.add("Transpose", graph.add("Sub", top, _MEAN_RGB), perm=[0, 3, 1, 2])
    top = graph.convolve(graph.add("Div", top, np.array(256, np.float32)), first)
    top = graph.add("MaxPool", graph.add("Relu", top), kernel_shape=[3, 3], strides=[2, 2])
    side = 35  # The feature map's width and height, after the first convolution and the pooling.
    for inner, outer in zip(rest[::2], rest[1::2], strict=True):
        branch = graph.convolve(graph.add("Relu", graph.convolve(top, inner)), outer)
        if inner.stride == 2:
            top = graph.add("AveragePool", top, kernel_shape=[2, 2], strides=[2, 2])
            top = graph.pad(top, inner.kernel.shape[0] - inner.kernel.shape[1], 0)
            branch = graph.pad(branch, 0, side // 2 - (side - 1) // 2)
            side //= 2
        top = graph.add("Relu", graph.add("Add", top, branch))
    top = graph.add("MatMul", graph.add("Flatten", graph.add("GlobalAveragePool", top)), projection)
    picture = helper.make_tensor_value_info("picture", TensorProto.UINT8, [1, ENCODER_SIDE, ENCODER_SIDE, 4])
    embedding = helper.make_tensor_value_info(top, TensorProto.FLOAT, [1, EMBEDDING_SIZE])
    body = helper.make_graph(graph.nodes, "face-encoder", [picture], [embedding], graph.constants)
    return helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
