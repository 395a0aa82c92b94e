"""The user's settings: their meaning, which way is looser, and their TOML file."""

import difflib
import shlex
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import tomlkit
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from tomlkit.exceptions import TOMLKitError

from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.desktop import files
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.storage.files import write_atomically

MAX_BYTES = 64 * 2**10
NO_CAMERA = "off"
RETIRED = frozenset({"scorers"})
"""Settings that stored files may still name. They have no effect."""
Values = dict[str, Any]


class Mode(StrEnum):
    WATCH = "watch"
    PROTECT = "protect"


def _fold(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _split(value: object) -> object:
    return shlex.split(value) if isinstance(value, str) else value


def _absolute(folder: str) -> str:
    if folder and not Path(folder).is_absolute():
        raise ValueError("give the folder's whole path")
    return folder


Folded = BeforeValidator(_fold)
Switch = Annotated[bool, Folded]
Text = Annotated[str, Field(max_length=1024, pattern=r"^[^\x00-\x1f]*$")]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    mode: Annotated[Mode, Folded] = Field(Mode.PROTECT, description="protect, or watch for a trial that never locks")
    sensitivity: Annotated[Sensitivity, Folded] = Field(Sensitivity.BALANCED, description="relaxed, balanced or strict")
    weights: Annotated[Text, AfterValidator(_absolute)] = Field(
        "", description="a folder that `typeguard train` wrote; empty for the shipped weights"
    )
    camera: Text = Field("", description="a name from `typeguard doctor`; empty for the enrolled camera; off for none")
    evdev: Switch = Field(False, description="read keys and the pointer from /dev/input, which Wayland needs")
    pointer: Switch = Field(True, description="learn and judge the use of the mouse and touchpad")
    lock_command: Annotated[tuple[Text, ...], BeforeValidator(_split)] = Field(
        (), description="a command to try before the desktop's own lockers; no shell runs it"
    )
    unlock_needs_password: Switch = Field(True, description="false if the lock screen opens without a password")
    adapt: Switch = Field(True, description="let the profile follow the owner's trusted typing")
    drawing_check: Switch = Field(True, description="ask for the enrolled drawing, if there is one, before locking")
    face_check: Switch = Field(True, description="glance at the face, if one is enrolled")
    face_camera: Text = Field("", description="the camera for the glance; empty for the enrolled one")
    lock_on_leaving: Switch = Field(False, description="lock when input has stopped and two glances find nobody")


_LOOSEST_FIRST: dict[str, list[object]] = {
    "mode": [Mode.WATCH, Mode.PROTECT],
    "sensitivity": [Sensitivity.RELAXED, Sensitivity.BALANCED, Sensitivity.STRICT],
    "evdev": [False, True],
    "pointer": [False, True],
    "unlock_needs_password": [False, True],
    "adapt": [True, False],
    "drawing_check": [True, False],
    "lock_on_leaving": [False, True],
}


def loosens(name: str, old: object, new: object) -> bool:
    """Any change counts for a setting with no order, such as `face_check`: a glance can cause or prevent a lock."""
    order = _LOOSEST_FIRST.get(name)
    return order.index(new) < order.index(old) if order else new != old


def describe(name: str, value: object) -> str:
    """Completes "a request to ..."."""
    if (name, value) == ("mode", Mode.WATCH):
        return "only watch and never lock"
    return f"set {name} to {tomlkit.item(value).as_string()}"


def canonical(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def without_retired(values: Mapping[str, Any]) -> Values:
    return {name: value for name, value in values.items() if canonical(name) not in RETIRED}


def known(name: str, model: type[BaseModel] = Settings) -> str:
    if canonical(name) not in model.model_fields:
        near = difflib.get_close_matches(canonical(name), model.model_fields, 1)
        remedy = f"Write {near[0]}" if near else f"Use one of {', '.join(model.model_fields)}"
        raise TypeGuardError(f"There is no setting named {name[:40]!r}", remedy, code="unknown_setting")
    return canonical(name)


def checked(name: str, value: object, model: type[BaseModel] = Settings) -> Values:
    """One setting under its own name, with its value as JSON holds it."""
    name = known(name, model)
    try:
        return model.model_validate({name: value}).model_dump(mode="json", include={name})
    except ValidationError as error:
        raise TypeGuardError(
            f"{name} cannot be {str(value)[:40]!r}", error.errors()[0]["msg"], code="bad_setting"
        ) from error


def checked_changes(changes: Mapping[str, Any]) -> Values:
    """None stands for the default."""
    return {
        known(name): value if value is None else checked(name, value)[known(name)] for name, value in changes.items()
    }


def _document(path: Path) -> tomlkit.TOMLDocument:
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise TypeGuardError(
                f"{path} is not a file of at most 64 KiB", "Shorten or remove it", code="settings_unreadable"
            )
        return tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return tomlkit.document()
    except (OSError, UnicodeDecodeError, TOMLKitError) as error:
        raise TypeGuardError(
            f"Cannot read {path} as UTF-8 TOML ({error})", "Correct or remove it", code="settings_unreadable"
        ) from error


def read_values(
    path: Path, last_good: Mapping[str, Any], model: type[BaseModel] = Settings
) -> tuple[Values, list[TypeGuardError]]:
    """What the file sets, and what is wrong in it. A fault leaves the last good value in force."""
    try:
        written = _document(path).unwrap()
    except TypeGuardError as error:
        return dict(last_good), [error]
    values: Values = {}
    problems = []
    for name, value in without_retired(written).items():
        try:
            if canonical(name) in values:
                raise TypeGuardError(f"{canonical(name)} is set twice", "Remove one", code="bad_setting")
            values |= checked(name, value, model)
        except TypeGuardError as error:
            problems.append(TypeGuardError(f"{path}: {error.cause}", error.remedy, code=error.code))
    return (dict(last_good) | values if problems else values), problems


def write_values(path: Path, changes: Mapping[str, Any]) -> None:
    """Sets each name, or removes it for None. Comments and other lines stay."""
    if files.open_for_writing(path):  # The rest of that save would go to a file that has been replaced.
        raise TypeGuardError(
            f"Another program is writing {path}", "Try again when it has finished", code="settings_busy"
        )
    document = _document(path)
    for written in list(document):
        if canonical(written) in changes and (written not in changes or changes[written] is None):
            del document[written]
    document.update({name: value for name, value in changes.items() if value is not None})
    write_atomically(path, tomlkit.dumps(document).encode())
