"""`run` and `stop`."""

import os
from typing import Annotated

import typer

from typeguard_daemon.cli.asking import ask, report
from typeguard_daemon.cli.output import Json
from typeguard_daemon.service.messages.control import Stop, Uninstall

Camera = Annotated[
    str | None, typer.Option("--camera", metavar="ID_OR_FILE", help="A camera's name or number, or a video file.")
]


def run(camera: Camera = None) -> None:
    """Run the daemon in the foreground."""
    import logging

    from typeguard_daemon.desktop import require_supported

    require_supported()
    from typeguard_daemon.desktop.camera_names import stable_name
    from typeguard_daemon.runtime import main
    from typeguard_daemon.storage.paths import Paths

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("typeguard").setLevel(logging.INFO)
    code = main.run(Paths.find(), None if camera is None else stable_name(camera))
    # A camera thread may be inside OpenCV, where Python's own exit aborts, and the service would then be restarted.
    os._exit(code)


def stop_daemon(request: Stop | Uninstall) -> None:
    from typeguard_daemon.service.client import Client

    with Client() as watcher:
        ask(request)
        watcher.wait_for_exit()


def stop(as_json: Json = False) -> None:
    """Stop the daemon until the next login. Needs proof while armed."""
    stop_daemon(Stop())
    report({"running": False}, "TypeGuard has stopped.", as_json)


def register(app: typer.Typer) -> None:
    app.command()(run)
    app.command()(stop)
