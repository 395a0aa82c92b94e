"""Step 2 of the hand pose export: graphs that take BGRA bytes, and an int8 landmark network for CPUs."""

import copy
from pathlib import Path

import numpy as np
import onnx
import typer
from onnx import TensorProto, helper, numpy_helper
from onnx.utils import Extractor

from typeguard_models.hand_pose.quantise import INPUT, quantise
from typeguard_models.hand_pose.simplify import drop_dead_channels, replace_prelu, rewrite
from typeguard_weights import WEIGHTS


def taking_bgra_bytes(path: Path, batched: bool) -> onnx.ModelProto:
    """Keeps the first two outputs, and moves scaling and channel order into the graph, where they are free."""
    model = onnx.shape_inference.infer_shapes(onnx.load(path))
    model = Extractor(model).extract_model([model.graph.input[0].name], [out.name for out in model.graph.output[:2]])
    graph = model.graph
    first = next(node for node in graph.node if node.op_type == "Conv")
    rewrite(model, first.input[1], lambda kernel: np.concatenate([kernel[:, ::-1], 0 * kernel[:, :1]], 1))
    graph.initializer.append(numpy_helper.from_array(np.array(1 / 255, np.float32), "byte_scale"))
    graph.node.insert(0, helper.make_node("DequantizeLinear", [INPUT, "byte_scale"], [graph.input[0].name]))
    graph.input[0].name, graph.input[0].type.tensor_type.elem_type = INPUT, TensorProto.UINT8
    graph.input[0].type.tensor_type.shape.dim[3].dim_value = 4  # The fast int8 kernels need channels in fours.
    if batched:
        for value in (*graph.input, *graph.output):
            value.type.tensor_type.shape.dim[0].dim_param = "hands"
    del graph.value_info[:]
    graph.name, graph.doc_string = path.stem, ""  # The converter records the path that it read.
    return model


def with_half_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """MediaPipe stores 16-bit weights, so this halves the file and loses nothing. They widen when it loads."""
    for tensor in model.graph.initializer:
        if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) > 1:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}/half"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=TensorProto.FLOAT))
    return model


def main(converted: Path) -> None:
    landmarks = taking_bgra_bytes(converted / "landmarks.onnx", batched=True)
    drop_dead_channels(landmarks)
    quantise(copy.deepcopy(landmarks), WEIGHTS / "landmarks-int8.onnx")
    onnx.save(with_half_weights(landmarks), WEIGHTS / "landmarks.onnx")
    palm = taking_bgra_bytes(converted / "palm.onnx", batched=False)
    replace_prelu(palm)
    onnx.save(with_half_weights(palm), WEIGHTS / "palm.onnx")


if __name__ == "__main__":
    typer.run(main)
