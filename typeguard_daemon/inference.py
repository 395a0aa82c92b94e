"""The only module that imports onnxruntime, so that its telemetry is always off."""

import hashlib
import io
import os
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, when the library loads.

import numpy as np
import onnxruntime

from typeguard_daemon.arrays import Array

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
CORE_ML = "CoreMLExecutionProvider"
_FATAL_ONLY = 4
_TYPES = {"tensor(float)": np.float32, "tensor(uint8)": np.uint8, "tensor(int64)": np.int64}


@cache
def best_provider() -> str:
    """The provider to try first. onnxruntime lists CUDA even without a GPU, so the driver's device is checked too."""
    listed = onnxruntime.get_available_providers()
    if CUDA in listed and Path("/dev/nvidiactl").exists():
        with redirect_stdout(io.StringIO()):  # It prints what it cannot find, which would break --json.
            onnxruntime.preload_dlls()
        return CUDA
    return CORE_ML if CORE_ML in listed else CPU


class Network:
    """An ONNX graph run on the calling thread. Its weights stay on the GPU for as long as this object lives."""

    def __init__(self, path: Path, provider: str = CPU) -> None:
        onnxruntime.set_default_logger_severity(_FATAL_ONLY)
        self.digest = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
        self._session = (provider != CPU and _tried_session(path, provider)) or _session(path, [CPU])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.provider: str = self._session.get_providers()[0]  # A provider that fails to load is dropped silently.

    def __call__(self, *inputs: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))
        return outputs


def _share_one_arena() -> None:
    """All networks take their working memory from it. With no arena, their runs fragment glibc's heap by 100 MB."""
    kind, place = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    memory = onnxruntime.OrtMemoryInfo("Cpu", kind, 0, place)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


_share_one_arena()


def _session(graph: Path, providers: Sequence[str]) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")  # Weights stay out of it.
    options.enable_mem_pattern = False  # It saves no time here, and keeps a buffer for each shape of input.
    # Given bytes, the session would keep them. onnxruntime's own fallback prints to standard output.
    return onnxruntime.InferenceSession(graph, options, providers=providers, enable_fallback=False)


def _tried_session(graph: Path, provider: str) -> Any:
    """None if the provider cannot run the graph. Opening does not show that: cuDNN loads at the first convolution."""
    try:
        session = _session(graph, [provider, CPU])
        blanks: dict[str, Array] = {
            node.name: np.zeros([size if isinstance(size, int) else 1 for size in node.shape], _TYPES[node.type])
            for node in session.get_inputs()
        }
        session.run(None, blanks)
    except Exception:  # onnxruntime's errors share no other base.
        return None
    return session
