"""The systemd unit and desktop entries: the templates in packaging/, filled in with this installation's command."""

import configparser
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from typeguard_daemon.desktop import launchers
from typeguard_daemon.desktop.linux.login import UNIT
from typeguard_daemon.errors import TypeGuardError
from typeguard_packaging import TEMPLATES

_UNIT_ESCAPES = {"\\": "\\\\", '"': '\\"', "%": "%%"}
_ENTRY_ESCAPES = {"\\": "\\\\\\\\", '"': '\\\\"', "`": "\\\\`", "$": "\\\\$", "%": "%%"}


def _quoted(words: Sequence[str], escapes: Mapping[str, str]) -> str:
    if not all(word.isprintable() for word in words):
        remedy = "Install TypeGuard under a plainer path"
        raise TypeGuardError("A path holds a control character", remedy, code="unprintable_path")
    return " ".join(f'"{word.translate(str.maketrans(dict(escapes)))}"' for word in words)


def _read_ini(name: str) -> configparser.ConfigParser:
    parser = configparser.ConfigParser(interpolation=None)
    parser.optionxform = str  # type: ignore[method-assign, assignment]
    parser.read_string((TEMPLATES / name).read_text(encoding="utf-8"))
    return parser


def _write_ini(path: Path, parser: configparser.ConfigParser) -> None:
    text = io.StringIO()
    parser.write(text, space_around_delimiters=False)
    launchers.write(path, text.getvalue().encode())


def write_unit(path: Path) -> None:
    unit = _read_ini(UNIT)
    del unit["Unit"]["ConditionUser"]  # A user who installs it wants it, even one whose id is a system user's.
    service = unit["Service"]
    service["ExecStart"] = _quoted([*launchers.own_command(), "run"], _UNIT_ESCAPES)
    service["Environment"] = _quoted([service["Environment"], *launchers.own_environment()], _UNIT_ESCAPES)
    _write_ini(path, unit)


def write_entry(path: Path, *arguments: str) -> None:
    entry = _read_ini("typeguard.desktop")
    entry["Desktop Entry"]["Exec"] = _quoted(
        ["env", *launchers.own_environment(), *launchers.own_command(), *arguments], _ENTRY_ESCAPES
    )
    # Desktops ignore the entry once this program is gone.
    entry["Desktop Entry"]["TryExec"] = launchers.own_command()[0].replace("\\", "\\\\")
    _write_ini(path, entry)
