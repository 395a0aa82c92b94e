"""How commands reach the daemon, and ask again once the owner has unlocked."""

import json
import sys
import time
from contextlib import suppress
from typing import Any, overload

import typer

from typeguard_daemon.desktop import process
from typeguard_daemon.service.client import Client
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.status import GetStatus, Status, Stopped
from typeguard_daemon.service.protocol import AlreadyRunning, NotRunning, ProofNeeded
from typeguard_daemon.storage.paths import Paths

_STARTS_WITHIN_S = 30


def ask[R](request: Request[R]) -> R:
    with Client() as client:
        while True:
            try:
                return client.send(request)
            except ProofNeeded as refusal:
                if not sys.stdin.isatty():
                    raise
                _confirm_after_unlock(client, refusal)


def _confirm_after_unlock(client: Client, refusal: ProofNeeded) -> None:
    typer.echo("Give your password to show that you are the owner.", err=True)
    client.wait_for_unlock()
    if client.send(GetStatus())["proof"]["needed"]:  # The system's prompt was cancelled.
        raise refusal
    process.discard_typed_ahead()  # Whoever asked could have typed the "y" ahead.
    try:
        agreed = typer.confirm(f"Before the lock, someone asked to {refusal.change}. Do that now?", err=True)
    except typer.Abort:
        agreed = False
    # After a late "y", asking again would lock the screen a second time with no warning.
    if not agreed or client.send(GetStatus())["proof"]["needed"]:
        raise refusal


@overload
def ask_or_apply(request: Request[Status]) -> Status | Stopped: ...
@overload
def ask_or_apply[R](request: Request[R]) -> R: ...
def ask_or_apply(request: Request[Any]) -> Any:
    """With no daemon, the request is carried out on the files."""
    deadline = time.monotonic() + _STARTS_WITHIN_S
    while True:
        with suppress(NotRunning):
            return ask(request)
        from typeguard_daemon.service.offline import answer_offline

        try:
            return answer_offline(Paths.find(), request) or Stopped(running=False)
        except AlreadyRunning:
            if time.monotonic() > deadline:
                raise


def report(reply: object, text: str, as_json: bool) -> None:
    typer.echo(json.dumps(reply) if as_json else text)
