"""The command line's entry point."""

import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from typeguard_daemon.cli import (
    admin,
    compare,
    config,
    demo,
    doctor,
    enroll,
    evaluate,
    events,
    profile,
    record,
    replay,
    report,
    run,
    service,
    thresholds,
    track,
    train,
    tray,
)
from typeguard_daemon.errors import TypeGuardError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
_PROTECTING = (demo, enroll, run, tray, admin, events, report, doctor, config, thresholds, profile, service)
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape")  # A file name that is not UTF-8 goes out as it came in.
    try:
        exit_code = app(prog_name="typeguard", standalone_mode=False) or 0
        _flush_output()
    except TypeGuardError as error:
        _fail(str(error), error.exit_code)
    except typer.TyperException as error:
        _fail_on_usage(error)
    except typer.Abort:  # What typer makes of an EOFError.
        _fail("An input ended early. Check the files given, and try again.", 1)
    except BrokenPipeError:  # The reader has closed the pipe, as `head` does.
        sys.exit(1)
    except OSError as error:
        _fail(
            f"{error.filename or 'A file'}: {error.strerror or error}. Check the path, its permissions and free space.",
            1,
        )
    sys.exit(exit_code)


def _flush_output() -> None:
    """Flushes before the interpreter exits, while a failure to write can still be reported."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the exit would try again, and complain.
        raise


def _fail_on_usage(error: typer.TyperException) -> NoReturn:
    message, context = error.format_message(), getattr(error, "ctx", None)
    if message.startswith("Usage:"):  # A bare group of commands answers with its help.
        print(message, file=sys.stderr)
        sys.exit(error.exit_code)
    cause, command = " ".join(message.split()), context.command_path if context else "typeguard"
    _fail(f"{cause}{'' if cause.endswith(('.', '?', '?)')) else '.'} See `{command} --help`.", error.exit_code)


def _fail(message: str, exit_code: int) -> NoReturn:
    print(f"typeguard: {' '.join(message.splitlines())}", file=sys.stderr)
    sys.exit(exit_code)
