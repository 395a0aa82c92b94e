"""The only module that imports onnxruntime, so that its telemetry is always off."""

import hashlib
import os
from functools import cache
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, when the library loads.

import onnxruntime

from typeguard_daemon.arrays import Array

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
CORE_ML = "CoreMLExecutionProvider"
_FATAL_ONLY = 4


@cache
def best_provider() -> str:
    """The provider to try first. onnxruntime lists CUDA even without a GPU, so the driver's device is checked too."""
    listed = onnxruntime.get_available_providers()
    if CUDA in listed and Path("/dev/nvidiactl").exists():
        onnxruntime.preload_dlls()
        return CUDA
    return CORE_ML if CORE_ML in listed else CPU


class Network:
    """An ONNX graph run on the calling thread."""

    def __init__(self, path: Path, provider: str = CPU) -> None:
        onnxruntime.set_default_logger_severity(_FATAL_ONLY)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        graph = path.read_bytes()
        self._session = onnxruntime.InferenceSession(graph, options, providers=list(dict.fromkeys([provider, CPU])))
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.digest = hashlib.sha256(graph).hexdigest()[:12]
        self.provider: str = self._session.get_providers()[0]  # A provider that fails to load is dropped silently.

    def __call__(self, *inputs: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))
        return outputs
