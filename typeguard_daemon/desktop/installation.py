"""The installation that this process runs from, and whether it has been replaced or removed since."""

import importlib.metadata
import sys
from contextlib import suppress
from pathlib import Path

PACKAGE = Path("/usr/lib/typeguard")
"""Where the Debian package keeps its Python."""
STAMP = Path("/var/lib/typeguard/installed")
"""The Debian package rewrites this file once its other files are in place, and deletes it before removing them."""


def is_package() -> bool:
    return Path(sys.executable).is_relative_to(PACKAGE)


def _version() -> str | None:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version("typeguard-daemon")
    return None


def _identity() -> str | None:
    """Text that changes with each upgrade, or None if TypeGuard is not installed.

    The Debian package uses its stamp file. Its version number changes before all the files are in place, and does not
    change when the same version is built again.
    """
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
        """A removal stops the daemon with no lock, so only the Debian package's counts: that takes root."""
        return is_package() and _identity() is None
