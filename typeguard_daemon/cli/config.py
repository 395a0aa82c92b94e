"""`config`: the settings, and where each value comes from."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from typeguard_daemon.cli.asking import ask_or_apply, report
from typeguard_daemon.cli.output import Json
from typeguard_daemon.service.messages.settings import ChangeSettings, ListSettings, Setting, SettingsReport


def _known(name: str) -> str:
    from typeguard_daemon.storage.admin_policy import AdminPolicy
    from typeguard_daemon.storage.settings import known

    return known(name, AdminPolicy)


def _complete() -> list[tuple[str, str]]:
    from typeguard_daemon.storage.settings import Settings

    return [(name, field.description or "") for name, field in Settings.model_fields.items()]


Name = Annotated[str, typer.Argument(autocompletion=_complete)]


def _shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _settings(reply: SettingsReport) -> dict[str, Setting]:
    for problem in reply["problems"]:
        typer.echo(problem, err=True)
    return reply["settings"]


def _report_all(settings: dict[str, Setting], as_json: bool) -> None:
    lines = [f"{name:23}{_shown(held['value']):12} ({held['source']})" for name, held in settings.items()]
    report(settings, "\n".join(lines), as_json)


def list_settings(as_json: Json = False) -> None:
    """Show every setting, and where its value comes from."""
    _report_all(_settings(ask_or_apply(ListSettings())), as_json)


def get(name: Name, as_json: Json = False) -> None:
    """Show one setting."""
    held = _settings(ask_or_apply(ListSettings()))[_known(name)]
    report({"name": _known(name), **held}, _shown(held["value"]), as_json)


def change(changes: dict[str, Any], as_json: bool) -> None:
    settings = _settings(ask_or_apply(ChangeSettings(changes)))
    _report_all({name: settings[name] for name in map(_known, changes)}, as_json)


def set_setting(name: Name, value: str, as_json: Json = False) -> None:
    """Change a setting. A looser value needs proof while armed."""
    if _known(name) == "camera":
        from typeguard_daemon.desktop.camera_names import stable_name
        from typeguard_daemon.storage.settings import NO_CAMERA

        value = value if value in {"", NO_CAMERA} else stable_name(value)
    elif _known(name) == "weights" and value:
        from typeguard_daemon.channels.registry import CHANNELS
        from typeguard_daemon.profile.making import chosen_recognisers
        from typeguard_daemon.storage.settings import Settings

        value = str(Path(value).expanduser().absolute())
        if problem := chosen_recognisers(Settings.model_construct(weights=value), [c.name for c in CHANNELS])[1]:
            raise problem
    change({name: value}, as_json)


def reset(name: Annotated[str | None, typer.Argument(autocompletion=_complete)] = None, as_json: Json = False) -> None:
    """Return one setting, or all, to the default."""
    change(dict.fromkeys([name] if name else dict(_complete())), as_json)


def register(app: typer.Typer) -> None:
    config = typer.Typer(help="Show and change settings.", no_args_is_help=True)
    for name, command in {"list": list_settings, "get": get, "set": set_setting, "reset": reset}.items():
        config.command(name)(command)  # type: ignore[type-var]
    app.add_typer(config, name="config")
