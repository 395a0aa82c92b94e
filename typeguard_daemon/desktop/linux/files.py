"""Files as on any POSIX system, and whether one is being written."""

import fcntl
import os
import signal
from pathlib import Path
from tempfile import NamedTemporaryFile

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
    """Linux refuses a read lease on a file that is open for writing. This works only on the user's own files."""
    if not _lease_is_refused(path):
        return False
    try:  # NFS refuses every lease. A refusal on a file that has no writer reveals such a file system.
        with NamedTemporaryFile("rb", dir=path.resolve().parent, prefix=f".{path.name}.", delete=False) as made:
            unused = Path(made.name)
    except OSError:
        return False
    try:
        return not _lease_is_refused(unused)
    finally:
        unused.unlink()


def _lease_is_refused(path: Path) -> bool:
    try:
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            # A writer that comes during the lease sends a signal, and the default one would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
