"""Rewrites of MediaPipe's graphs that leave their outputs as they are, and take less time on a CPU."""

from collections.abc import Callable
from functools import partial

import numpy as np
import onnx
from onnx import helper, numpy_helper

from typeguard_daemon.arrays import Array

RELU6_CEILING = 6.0
_CHANNEL_STEP = 16  # The fast depthwise kernel needs a multiple of this.


def weights(model: onnx.ModelProto, name: str) -> Array:
    return numpy_helper.to_array(_tensor(model, name))


def rewrite(model: onnx.ModelProto, name: str, change: Callable[[Array], Array]) -> None:
    _tensor(model, name).CopyFrom(numpy_helper.from_array(change(weights(model, name)).astype(np.float32), name))


def _tensor(model: onnx.ModelProto, name: str) -> onnx.TensorProto:
    found: onnx.TensorProto = next(tensor for tensor in model.graph.initializer if tensor.name == name)
    return found


def drop_dead_channels(model: onnx.ModelProto) -> None:
    """Training left over half of the landmark network's last depthwise kernels at exactly zero.

    Such a channel is a constant, so its effect moves into the bias of the layer that reads it.
    """
    layers = [node for node in model.graph.node if node.op_type in {"Conv", "Gemm"}]
    for index, depthwise in enumerate(layers):
        kernel = weights(model, depthwise.input[1])
        if kernel.ndim != 4 or kernel.shape[1] != 1:
            continue
        dead = np.flatnonzero(~kernel.any((1, 2, 3)))
        dead = dead[: len(dead) - len(dead) % _CHANNEL_STEP]
        constants = weights(model, depthwise.input[2])[dead].clip(0, RELU6_CEILING)
        # The last block is read by the fully connected heads, and any other by one convolution.
        is_last = layers[index + 1].op_type == "Gemm"
        for reader in layers[index + 1 :] if is_last else [layers[index + 1]]:
            axis = 0 if is_last else 1
            read = np.moveaxis(weights(model, reader.input[1]), axis, 0)[dead]
            rewrite(model, reader.input[2], partial(np.add, np.tensordot(constants, read, 1).ravel()))
            rewrite(model, reader.input[1], partial(np.delete, obj=dead, axis=axis))
        for name in (*layers[index - 1].input[1:], *depthwise.input[1:]):
            rewrite(model, name, partial(np.delete, obj=dead, axis=0))
        next(attribute for attribute in depthwise.attribute if attribute.name == "group").i -= len(dead)


def replace_prelu(model: onnx.ModelProto) -> None:
    """PRelu(x) = Relu(x) - slope * Relu(-x), with each product written as a depthwise convolution.

    ONNX Runtime runs convolutions in a blocked memory layout that its PRelu lacks. It would otherwise convert to and
    from that layout around every layer.
    """
    graph, nodes = model.graph, []

    def scaled(source: str, factors: Array, name: str) -> onnx.NodeProto:
        graph.initializer.append(numpy_helper.from_array(factors.reshape(-1, 1, 1, 1), f"{name}/factors"))
        return helper.make_node("Conv", [source, f"{name}/factors"], [name], group=factors.size, kernel_shape=[1, 1])

    for node in graph.node:
        if node.op_type != "PRelu":
            nodes.append(node)
            continue
        (source, slopes), (result,) = node.input, node.output
        slope = weights(model, slopes)
        graph.initializer.remove(_tensor(model, slopes))
        nodes += [
            helper.make_node("Relu", [source], [f"{result}/above"]),
            scaled(source, -np.ones_like(slope), f"{result}/negated"),
            helper.make_node("Relu", [f"{result}/negated"], [f"{result}/below"]),
            scaled(f"{result}/below", -slope, f"{result}/leak"),
            helper.make_node("Add", [f"{result}/leak", f"{result}/above"], [result]),
        ]
    del graph.node[:]
    graph.node.extend(nodes)
