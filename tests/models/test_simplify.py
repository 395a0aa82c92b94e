"""The rewrites of MediaPipe's graphs, on small graphs of the same layers."""

import numpy as np
import pytest

from tests import needs
from typeguard_daemon.inference import Network

onnx = needs.module("onnx")
simplify = needs.module("typeguard_models.hand_pose.simplify")

BLOCK = """
    wide = Conv(x, w1, b1)
    clipped = Clip(wide, zero, six)
    deep = Conv<group = 48, pads = [1, 1, 1, 1]>(clipped, w2, b2)
    features = Clip(deep, zero, six)
"""
BLOCK_SHAPES = {"w1": (48, 8, 1, 1), "b1": (48,), "w2": (48, 1, 3, 3), "b2": (48,)}


def graph(layers, output, **shapes):
    model = onnx.parser.parse_model(f"""<ir_version: 8, opset_import: ["" : 17]>
        small (float[1, 8, 5, 5] x) => (float[{output}] y) <float zero = {{0}}, float six = {{6}}> {{ {layers} }}""")
    rng = np.random.default_rng(0)
    for name, shape in shapes.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(rng.normal(0, 4, shape).astype(np.float32), name))
    return model


def output(model, folder):
    onnx.save(model, folder / "graph.onnx")
    return Network(folder / "graph.onnx")(np.random.default_rng(1).normal(size=(1, 8, 5, 5)).astype(np.float32))[0]


@pytest.mark.parametrize(
    ("reader", "shape", "result"),
    [
        ("y = Conv(features, w3, b3)", (4, 48, 1, 1), "1, 4, 5, 5"),
        ("mean = GlobalAveragePool(features) flat = Flatten(mean) y = Gemm(flat, w3, b3)", (48, 4), "1, 4"),
    ],
)
def test_dead_channels_go_in_sixteens_and_the_output_stays(tmp_path, reader, shape, result):
    model = graph(BLOCK + reader, result, **BLOCK_SHAPES, w3=shape, b3=(4,))
    simplify.rewrite(model, "w2", lambda kernel: kernel * (np.arange(48) % 2)[:, None, None, None])
    before = output(model, tmp_path)
    simplify.drop_dead_channels(model)
    assert simplify.weights(model, "w2").shape == (32, 1, 3, 3)
    np.testing.assert_allclose(output(model, tmp_path), before, atol=1e-3)


def test_prelu_goes_and_the_output_stays(tmp_path):
    model = graph("y = PRelu(x, slopes)", "1, 8, 5, 5", slopes=(8, 1, 1))
    before = output(model, tmp_path)
    simplify.replace_prelu(model)
    assert "PRelu" not in {node.op_type for node in model.graph.node}
    np.testing.assert_allclose(output(model, tmp_path), before, atol=1e-5)
