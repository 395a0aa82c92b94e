"""Runs the rhythm encoder over windows of presses."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.inference import Network
from typeguard_daemon.recognition.keys.features import timing_features
from typeguard_daemon.recordings.keys import Keys

_BATCH = 32


class Encoder:
    def __init__(self, path: Path) -> None:
        self._network = Network(path)  # A window takes less time on the CPU than its copy to a GPU would.
        self.digest = self._network.digest

    def __call__(self, windows: Sequence[Keys]) -> Array:
        """One summary row for each of one or more windows."""
        by_length = defaultdict(list)
        for index, window in enumerate(windows):
            by_length[len(window)].append(index)
        batches = [rows[at : at + _BATCH] for rows in by_length.values() for at in range(0, len(rows), _BATCH)]
        summaries = np.concatenate([self._run([windows[index] for index in batch]) for batch in batches])
        return summaries[np.argsort(np.concatenate(batches))]

    def _run(self, windows: Sequence[Keys]) -> Array:
        timing = timing_features(np.stack([keys.down_s for keys in windows]), np.stack([keys.up_s for keys in windows]))
        return self._network(np.stack([keys.code for keys in windows]), timing)[0]
