"""Leaving out of a package what TypeGuard never uses. Patterns are globs with spaces between."""

import shutil
from collections.abc import Iterable
from pathlib import Path

UNUSED_STANDARD = (
    "curses dbm ensurepip idlelib pydoc_data sqlite3 test tkinter turtle.py turtledemo venv **/__pycache__"
)
UNUSED_LIBRARIES = """
    **/tests **/*.pyi **/*.pyx **/*.pxd **/*.h **/*.a dtaidistance/*.c cv2/data/*.xml
    onnxruntime/quantization onnxruntime/tools onnxruntime/transformers
"""


def matches(folder: Path, patterns: str) -> list[Path]:
    return [path for pattern in patterns.split() for path in folder.glob(pattern)]


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
