"""The files that start TypeGuard: the templates in packaging/, filled in with this installation's own command."""

import configparser
import io
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import platformdirs

from typeguard_daemon.desktop.login import UNIT
from typeguard_daemon.errors import TypeGuardError
from typeguard_packaging import TEMPLATES

LABEL = "org.typeguard.daemon"
BUNDLE = "TypeGuard.app"
_EXECUTABLE = "Contents/MacOS/typeguard"
_SCRIPT = "Contents/Resources/launch"
_UNIT_ESCAPES = {"\\": "\\\\", '"': '\\"', "%": "%%"}
_ENTRY_ESCAPES = {"\\": "\\\\\\\\", '"': '\\\\"', "`": "\\\\`", "$": "\\\\$", "%": "%%"}


def own_command() -> list[str]:
    # -P keeps the working folder off the import path.
    return [sys.executable, "-P", "-m", "typeguard_daemon"]


def _own_environment() -> dict[str, str]:
    home = os.environ.get("TYPEGUARD_HOME")
    return {"TYPEGUARD_HOME": str(Path(home).expanduser().absolute())} if home else {}


def _assignments() -> list[str]:
    return [f"{name}={value}" for name, value in _own_environment().items()]


def _quoted(words: Sequence[str], escapes: Mapping[str, str]) -> str:
    if not all(word.isprintable() for word in words):
        raise TypeGuardError("A path holds a control character", "Install TypeGuard under a plainer path")
    return " ".join(f'"{word.translate(str.maketrans(dict(escapes)))}"' for word in words)


def _read_ini(name: str) -> configparser.ConfigParser:
    parser = configparser.ConfigParser(interpolation=None)
    parser.optionxform = str  # type: ignore[method-assign, assignment]
    parser.read_string((TEMPLATES / name).read_text(encoding="utf-8"))
    return parser


def _write_ini(path: Path, parser: configparser.ConfigParser) -> None:
    text = io.StringIO()
    parser.write(text, space_around_delimiters=False)
    _write(path, text.getvalue().encode())


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def write_unit(path: Path) -> None:
    unit = _read_ini(UNIT)
    service = unit["Service"]
    service["ExecStart"] = _quoted([*own_command(), "run"], _UNIT_ESCAPES)
    service["Environment"] = _quoted([service["Environment"], *_assignments()], _UNIT_ESCAPES)
    _write_ini(path, unit)


def write_entry(path: Path, *arguments: str) -> None:
    entry = _read_ini("typeguard.desktop")
    entry["Desktop Entry"]["Exec"] = _quoted(["env", *_assignments(), *own_command(), *arguments], _ENTRY_ESCAPES)
    _write_ini(path, entry)


def bundle_path() -> Path:
    return Path.home() / "Applications" / BUNDLE


def agent_path(label: str) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{label}.plist"


def _write_bundle() -> Path:
    """macOS gives camera and key permissions to a bundle. Returns its executable."""
    bundle, command = bundle_path(), shlex.join(["env", *_assignments(), *own_command()])
    executable, script = bundle / _EXECUTABLE, bundle / _SCRIPT
    template = (TEMPLATES / BUNDLE / _EXECUTABLE).read_text(encoding="utf-8")
    text = template.replace("/usr/local/bin/typeguard", command).encode()
    # A bundle that is built again may lose its permissions.
    if executable.exists() and executable.read_bytes() != text and script.exists() and script.read_bytes() == text:
        return executable
    executable.unlink(missing_ok=True)  # macOS kills a signed program whose file is written to.
    for path in (executable, script):
        _write(path, text)
        path.chmod(0o755)
    _write(bundle / "Contents/Info.plist", (TEMPLATES / BUNDLE / "Contents/Info.plist").read_bytes())
    compiled = executable.with_name("compiled")
    if _succeeds("xcode-select", "-p") and _succeeds("cc", "-o", compiled, TEMPLATES / "launcher.c"):
        compiled.replace(executable)
        _succeeds("codesign", "--force", "--sign", "-", bundle)
    return executable


def _succeeds(program: str, *arguments: str | Path) -> bool:
    return bool(shutil.which(program)) and not subprocess.run([program, *arguments], capture_output=True).returncode


def write_agent(label: str, *arguments: str) -> None:
    executable = _write_bundle()
    agent = plistlib.loads((TEMPLATES / f"{LABEL}.plist").read_bytes())
    agent |= {"Label": label, "ProgramArguments": [str(executable), *arguments]}
    if label != LABEL:  # Only the daemon is restarted and watched.
        del agent["KeepAlive"], agent["EnvironmentVariables"]
    _write(agent_path(label), plistlib.dumps(agent))


class LoginItem:
    """A command that the desktop runs once at each login."""

    def __init__(self, name: str) -> None:
        self._name = name

    def write(self, *arguments: str) -> None:
        if sys.platform == "darwin":
            write_agent(self._path.stem, *arguments)
        else:
            write_entry(self._path, *arguments)

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)

    @property
    def _path(self) -> Path:
        if sys.platform == "darwin":
            return agent_path(f"org.typeguard.{self._name}")
        return platformdirs.user_config_path() / "autostart" / f"typeguard-{self._name}.desktop"


TRAY = LoginItem("tray")
RESUME = LoginItem("resume")
"""Reopens the wizard after a login that it asked for."""
