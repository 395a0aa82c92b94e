"""Makes batches in worker processes, so that a GPU does not wait for them."""

from collections.abc import Callable, Iterator
from typing import Any

import joblib
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from typeguard_daemon.arrays import Array
from typeguard_models.training.loop import best_device

type MakeBatch = Callable[[int], tuple[Array, ...]]


def spare_cores() -> int:
    """Cores for making batches. With no GPU there are none, because the network needs them all."""
    return int(joblib.cpu_count()) - 1 if torch.cuda.is_available() else 0


class _Steps(Dataset[Any]):
    def __init__(self, make: MakeBatch) -> None:
        self._make = make

    def __getitem__(self, step: int) -> tuple[Array, ...]:
        return self._make(step)


class Prefetcher:
    """Gives `make(step)` as tensors on the training device. Steps must be asked for in order, from any first one."""

    def __init__(self, make: MakeBatch, steps: int, workers: int) -> None:
        self._dataset, self._steps, self._workers = _Steps(make), steps, workers
        self._batches: Iterator[list[Tensor]] | None = None

    def __call__(self, step: int) -> list[Tensor]:
        if self._batches is None:
            loader = DataLoader(
                self._dataset,
                batch_size=None,
                sampler=range(step, self._steps),
                num_workers=self._workers,
                pin_memory=self._workers > 0,
                # Forked workers share the recordings, where any other kind would each get a copy.
                multiprocessing_context="fork" if self._workers else None,
            )
            self._batches = iter(loader)
        return [part.to(best_device(), non_blocking=True) for part in next(self._batches)]
