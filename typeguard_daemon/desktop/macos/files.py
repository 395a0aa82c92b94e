"""Files, as on any POSIX system."""

from pathlib import Path

from typeguard_daemon.desktop.posix.files import (
    make_private_folder,
    remove,
    replace,
    sync_folder,
    try_lock,
    would_take_over,
)

__all__ = ["make_private_folder", "open_for_writing", "remove", "replace", "sync_folder", "try_lock", "would_take_over"]


def open_for_writing(path: Path) -> bool:
    """macOS has no call that tells whether another program is writing a file."""
    return False
