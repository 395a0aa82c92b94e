"""`service`: starting at login."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from typeguard_daemon.cli.asking import report
from typeguard_daemon.cli.output import Json
from typeguard_daemon.cli.run import stop_daemon
from typeguard_daemon.desktop import autostart
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui import tray_file
from typeguard_daemon.service.client import Client
from typeguard_daemon.service.messages.control import Uninstall
from typeguard_daemon.service.protocol import NotRunning, only_instance
from typeguard_daemon.storage.paths import Paths

if TYPE_CHECKING:
    from typeguard_daemon.desktop.interface import ServiceManager


def _manager() -> ServiceManager:
    return autostart.manager()


def _status() -> dict[str, Any]:
    running = False
    with suppress(NotRunning), Client():
        running = True
    return _manager().status() | {"path": str(_manager().path), "running": running}


def status(as_json: Json = False) -> None:
    """Show whether TypeGuard starts at login, and whether it runs."""
    found = _status()
    installed = f"Installed as {found['path']}" if found["installed"] else "Not installed"
    report(found, f"{installed}; {'running' if found['running'] else 'not running'}.", as_json)


def install(as_json: Json = False) -> None:
    """Start TypeGuard at every login, and now."""
    _manager().install()
    try:
        if not _status()["running"]:
            _manager().start()
    except TypeGuardError as error:
        typer.echo(f"It will start at the next login, but could not start now. {error}", err=True)
    status(as_json)


def start(as_json: Json = False) -> None:
    """Start or restart the installed service, with this desktop's environment."""
    _manager().start()
    status(as_json)


def uninstall(
    purge: Annotated[bool, typer.Option("--purge", help="Also erase the profile, its key, settings and log.")] = False,
    as_json: Json = False,
) -> None:
    """Stop TypeGuard, and no longer start it at login. Needs proof while armed."""
    from typeguard_daemon.service.offline import answer_offline

    try:
        stop_daemon(Uninstall(purge))
    except NotRunning:
        answer_offline(Paths.find(), Uninstall(purge))
    _manager().uninstall()
    tray_file.close_tray(Paths.find().tray_lock)
    if purge:
        _purge(Paths.find())
        typer.echo("The profile, its key, the settings and the log are erased.", err=True)
    status(as_json)


def _purge(paths: Paths) -> None:
    from typeguard_daemon.profile import erasure
    from typeguard_daemon.profile.vault import KeyringUnavailable, Vault
    from typeguard_daemon.storage import files

    with only_instance(paths.instance_lock):
        records = (paths.events, paths.state, paths.settings, paths.refused_settings)
        for path in (*records, paths.socket):
            files.erase(path)
        for path in (paths.tray_lock, paths.instance_lock):
            with suppress(PermissionError):  # Windows removes no open file. These hold nothing.
                files.erase(path)
        erasure.erase_profile(paths)
        try:
            unknown = erasure.erase_orphaned_keys(paths, Vault())
        except KeyringUnavailable as error:
            typer.echo(f"Keys of earlier profiles may be left. {error}", err=True)
            return
    if unknown:
        typer.echo(f"Left in the keyring, as another TYPEGUARD_HOME may need them: {', '.join(unknown)}.", err=True)


def register(app: typer.Typer) -> None:
    service = typer.Typer(help="Start TypeGuard at login.", no_args_is_help=True)
    service.command()(install)
    service.command()(uninstall)
    service.command()(status)
    service.command()(start)
    app.add_typer(service, name="service")
