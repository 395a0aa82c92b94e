"""The commands for everyday use: `status`, `pause`, `resume`, `lock`, `answer`, `trial`, `arm` and `camera`."""

from typing import Annotated

import typer

from typeguard_daemon.cli.asking import ask, ask_or_apply, report
from typeguard_daemon.cli.durations import DAY_S, seconds_in
from typeguard_daemon.cli.output import Json
from typeguard_daemon.errors import as_line
from typeguard_daemon.service.client import Client
from typeguard_daemon.service.messages import control
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.status import GetStatus, Status
from typeguard_daemon.service.protocol import Answer, NoAnswer, NotRunning, State

NOT_PROTECTING = 6
_STATUS_WITHIN_S = 15

Duration = Annotated[str, typer.Argument(help="Such as 90s, 30m, 1h30m, 2d or today.")]


def _headline(status: Status) -> str:
    return f"{status['state']}: {status['reason']}."


def _described(status: Status) -> str:
    lines = [_headline(status), f"{status['protection']}."]
    if status["remedy"]:
        lines.append(f"{status['remedy']}.")
    rows = {use: cover["summary"] for use, cover in status["covers"].items()}
    if status["confidence"] is not None:
        rows["confidence"] = f"{status['confidence']:.0%}"
    if status["typical_keys_to_lock"] is not None:
        rows["sensitivity"] = f"{status['sensitivity']}, a takeover gets about {status['typical_keys_to_lock']} keys"
    for name, channel in {**status["channels"], "face": status["face"]}.items():
        problem = channel["problem"]
        rows[name] = as_line(problem) if problem else f"live. {channel['summary']}" if channel["live"] else "closed"
    rows["lockers"] = ", ".join(status["lockers"]) or "none"
    proof = status["proof"]
    if proof["off_because"]:
        rows["proof"] = f"off, so anyone can weaken protection. {proof['off_because']}."
    elif proof["seconds_left"]:
        rows["proof"] = f"changes are accepted for {proof['seconds_left']} more seconds"
    if status["offer"]:
        rows["last lock"] = f"{status['offer']['cause']}. Reply with `typeguard answer`."
    lines += [f"  {name:12}{text}" for name, text in rows.items()]
    return "\n".join(lines + [f"Problem: {as_line(problem)}" for problem in status["problems"]])


def status(
    check: Annotated[bool, typer.Option("--check", help="Exit with 6 unless protecting or locked.")] = False,
    as_json: Json = False,
) -> None:
    """Show the state, the confidence and what is protected."""
    try:
        with Client(timeout_s=_STATUS_WITHIN_S) as client:
            reply = client.send(GetStatus())
    except (NotRunning, NoAnswer) as absent:
        fields = {"running": False, "state": "not running", "protection": "Nothing is protected", "confidence": None}
        fields |= {"reason": "No daemon answers", "reason_code": absent.code, "remedy": absent.remedy}
        report(fields, "{state}: {reason}.\n{protection}.\n{remedy}.".format(**fields), as_json)
        protected = False
    else:
        report(reply, _described(reply), as_json)
        protected = reply["state"] in {State.PROTECTING, State.LOCKED}
    if check and not protected:
        raise typer.Exit(NOT_PROTECTING)


def _tell(request: Request[Status], as_json: bool) -> None:
    reply = ask(request)
    report(reply, _headline(reply), as_json)


def pause(duration: Duration, as_json: Json = False) -> None:
    """Close the sensors for a while. Needs proof while armed."""
    _tell(control.Pause(seconds_in(duration)), as_json)


def resume(as_json: Json = False) -> None:
    """End a pause."""
    _tell(control.Resume(), as_json)


def lock(as_json: Json = False) -> None:
    """Lock the screen now, in any state."""
    report(ask_or_apply(control.Lock()), "The screen is locked.", as_json)


def answer(choice: Answer, as_json: Json = False) -> None:
    """Say who was typing before the last lock, or pause."""
    _tell(control.GiveAnswer(choice), as_json)


def trial(duration: Duration = "2d", as_json: Json = False) -> None:
    """Learn from real work and count the locks, without locking. Needs proof while armed."""
    _tell(control.BeginTrial(seconds_in(duration) / DAY_S), as_json)


def arm(as_json: Json = False) -> None:
    """End a trial or a pause, and protect."""
    reply = ask_or_apply(control.Arm())
    report(reply, _headline(reply) if reply["running"] else "It will protect once it runs.", as_json)


def release(duration: Duration = "1h", as_json: Json = False) -> None:
    """Give the camera up, as for a call. Keys carry on alone. Needs proof while armed."""
    _tell(control.ReleaseCamera(seconds_in(duration)), as_json)


def reclaim(as_json: Json = False) -> None:
    """Use the camera again."""
    _tell(control.ReclaimCamera(), as_json)


def register(app: typer.Typer) -> None:
    for command in (status, pause, resume, lock, answer, trial, arm):
        app.command()(command)
    camera = typer.Typer(help="Lend the camera to other programs.", no_args_is_help=True)
    camera.command()(release)
    camera.command()(reclaim)
    app.add_typer(camera, name="camera")
