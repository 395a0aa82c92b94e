"""The command line's entry point."""

import os
import sys
from typing import Annotated

import typer

from typeguard_daemon.cli import (
    admin,
    compare,
    config,
    demo,
    doctor,
    enroll,
    evaluate,
    profile,
    record,
    replay,
    run,
    service,
    thresholds,
    track,
    train,
    tray,
)
from typeguard_daemon.errors import TypeGuardError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
_PROTECTING = (demo, enroll, run, tray, admin, doctor, config, thresholds, profile, service)
_MEASURING = (record, track, replay, compare, evaluate, train)
for commands in (*_PROTECTING, *_MEASURING):
    commands.register(app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("typeguard-daemon"))
        raise typer.Exit


@app.callback()
def typeguard(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Lock the screen when the person typing is no longer the owner."""


def main() -> None:
    # The matrices here are small, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="typeguard")
    except TypeGuardError as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        _fail(
            f"{error.filename or 'A file'}: {error.strerror or error}. Check the path, its permissions and free space.",
            1,
        )


def _fail(message: str, exit_code: int) -> None:
    print(f"typeguard: {' '.join(message.splitlines())}", file=sys.stderr)
    sys.exit(exit_code)
