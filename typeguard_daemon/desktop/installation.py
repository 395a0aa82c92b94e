"""The installation that this process runs from, and whether it has been replaced or removed since."""

import importlib.metadata
import sys
from contextlib import suppress
from pathlib import Path

PACKAGE = Path("/usr/lib/typeguard")
"""Where the Debian package keeps its Python."""
STAMP = Path("/var/lib/typeguard/installed")
"""The package writes new text here when its files are all in place, and deletes it before they go."""


def is_package() -> bool:
    return Path(sys.executable).is_relative_to(PACKAGE)


def _version() -> str | None:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version("typeguard-daemon")
    return None


def _identity() -> str | None:
    """The package's version would not do: it shows before all files are in place, and a rebuild may keep it."""
    if not is_package():
        return _version()
    with suppress(FileNotFoundError):
        return STAMP.read_text(encoding="utf-8")
    return None


class Installation:
    def __init__(self) -> None:
        self.version, self._identity = _version(), _identity()

    def upgraded(self) -> bool:
        return _identity() not in {self._identity, None}

    def removed(self) -> bool:
        """Only root can remove the package. Anyone at the keyboard could remove a user's own installation."""
        return is_package() and _identity() is None
