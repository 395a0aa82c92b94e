"""The file that a tray holds while it runs. Writing to it tells that tray to open its window, or to quit."""

import os
import time
from pathlib import Path

from typeguard_daemon.desktop import files
from typeguard_daemon.storage.files import make_private_folder

_OPEN, _QUIT = b"o", b"q"
_QUITS_WITHIN_S = 5


def hold(path: Path, else_open_the_other: bool) -> bool:
    """Until this process exits. False if another tray holds it."""
    make_private_folder(path.parent)
    file = os.open(path, os.O_WRONLY | os.O_CREAT, 0o600)
    held = files.try_lock(file)
    if not held and else_open_the_other:
        os.write(file, _OPEN)
    return held


def says_to_quit(path: Path) -> bool:
    try:
        return path.read_bytes().startswith(_QUIT)
    except FileNotFoundError:
        return True


def close_tray(path: Path) -> None:
    if not path.exists():
        return
    with path.open("r+b", buffering=0) as file:
        deadline = time.monotonic() + _QUITS_WITHIN_S
        while not files.try_lock(file.fileno()) and time.monotonic() < deadline:
            file.seek(0)
            file.write(_QUIT)
            time.sleep(0.1)
