"""Writes private files atomically, so that a crash leaves either the old content or the new."""

import os
from pathlib import Path

from typeguard_daemon.desktop import files
from typeguard_daemon.errors import TypeGuardError

Stamp = tuple[int, ...] | None


def make_private_folder(folder: Path) -> None:
    files.make_private_folder(folder)


def drafts(path: Path) -> list[Path]:
    """The temporary files of writes to `path` that were killed before they finished."""
    return list(path.parent.glob(f".{path.name}.*.draft"))


def write_atomically(path: Path, content: bytes) -> None:
    path = path.resolve()  # If it is a symbolic link, replace its target and keep the link.
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.draft")
    try:
        make_private_folder(path.parent)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        files.replace(draft, path)
        files.sync_folder(path.parent)
    except OSError as error:
        raise TypeGuardError(
            f"Cannot write {path} ({error.strerror})",
            "Free some disk space, or check the folder's permissions",
            code="cannot_write",
        ) from error
    finally:
        if draft.exists():
            files.remove(draft)


def erase(path: Path) -> None:
    for file in (path, *drafts(path)):
        files.remove(file)


def stamp(path: Path) -> Stamp:
    """Changes when the file's content, owner or mode does. It has mtime too, as ctime on Windows is the creation."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns
