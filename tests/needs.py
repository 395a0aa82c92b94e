"""What tests need from outside the project. A missing part skips the test for users, and fails it in CI."""

import importlib
import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

DATA = Path(os.environ.get("TYPEGUARD_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)


def program(name):
    return shutil.which(name) or missing(f"needs the program {name}")


def module(name):
    return importlib.import_module(name) if find_spec(name) else missing(f"needs the Python package {name}")


def qt_problem():
    try:
        importlib.import_module("PySide6.QtWidgets")
        importlib.import_module("PySide6.QtTest")
    except ImportError as error:
        return f"needs the system libraries of Qt, listed in .ci/debian-packages-gui: {error}"
    return None


def qt():
    if problem := qt_problem():
        missing(problem)


def data(name):
    path = DATA / name
    return path if path.exists() else missing(f"needs the recordings {name}; set TYPEGUARD_TEST_DATA to their folder")
