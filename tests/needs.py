"""What tests need from outside the project. A missing part skips the test for users, and fails it in CI."""

import os
import shutil
from pathlib import Path

import pytest

DATA = Path(os.environ.get("TYPEGUARD_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or missing(f"needs the program {name}")


def data(name):
    path = DATA / name
    return path if path.exists() else missing(f"needs the recordings {name}; set TYPEGUARD_TEST_DATA to their folder")
