"""From a PyTorch module to one ONNX file that can be shipped."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn


def export_onnx(
    module: nn.Module,
    examples: Mapping[str, Tensor],
    outputs: Sequence[str],
    path: Path,
    dynamic_axes: Mapping[str, Mapping[int, str]] | None = None,
) -> None:
    """`examples` are the named inputs in the order of `forward`. Only their first axis varies, unless `dynamic_axes`
    names others, as in `{"joints": {0: "batch", 2: "frames"}}`. An axis that varies needs a length of two or more.
    """
    axes = dynamic_axes or {name: {0: "batch"} for name in examples}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # It warns about torchvision, which is not used.
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.cpu().eval(),
            tuple(examples.values()),
            input_names=list(examples),
            output_names=list(outputs),
            dynamic_shapes=tuple(dict(axes.get(name, {})) for name in examples),
            opset_version=18,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    # The exporter records a stack trace, with the builder's paths, on every node.
    ClearMetadataAndDocStringPass()(program.model)
    graph = program.model.graph
    for value in (*graph.inputs, *graph.initializers.values(), *(value for node in graph for value in node.outputs)):
        value.metadata_props.clear()
    path.parent.mkdir(parents=True, exist_ok=True)
    program.save(path, external_data=False)


def save_state(module: nn.Module, path: Path) -> None:
    """What fine-tuning starts from. An ONNX graph will not do, as export folds the norms into their neighbours."""
    state = {name: value.half() if value.ndim > 1 else value for name, value in module.state_dict().items()}
    np.savez_compressed(path, allow_pickle=False, **{name: value.numpy() for name, value in state.items()})


def load_state(module: nn.Module, path: Path) -> None:
    with np.load(path, allow_pickle=False) as arrays:
        module.load_state_dict({name: torch.from_numpy(arrays[name]) for name in arrays})
