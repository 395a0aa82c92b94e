import os
import tarfile
from functools import cache

import pytest

from tests import needs

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# The tests run side by side, and idle threads of NumPy and PyTorch would spin on each other's core.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

pytest_plugins = [] if needs.qt_problem() else ["pytestqt.plugin"]


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    """Unpacks a real data set once, and gives its folder."""

    @cache
    def unpack(name):
        folder = tmp_path_factory.mktemp("data")
        with tarfile.open(needs.data(f"{name}.tar.xz")) as archive:
            archive.extractall(folder, filter="data")
        return folder / name

    return unpack
