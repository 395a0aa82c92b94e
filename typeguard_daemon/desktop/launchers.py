"""How this installation is started, for the files that each operating system's autostart writes."""

import os
import sys
from pathlib import Path

TRAY, RESUME = "tray", "resume"
"""Names of login items. RESUME reopens the wizard after it has asked the user to restart or log in again."""


def own_command() -> list[str]:
    # -P keeps the working folder off the import path.
    return [sys.executable, "-P", "-m", "typeguard_daemon"]


def own_environment() -> list[str]:
    """The environment variables that the command needs, each as NAME=value."""
    home = os.environ.get("TYPEGUARD_HOME")
    return [f"TYPEGUARD_HOME={Path(home).expanduser().absolute()}"] if home else []


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
