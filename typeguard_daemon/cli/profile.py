"""`profile`: what is kept of the owner."""

import typer

from typeguard_daemon.cli.asking import ask_or_apply, report
from typeguard_daemon.cli.output import Json
from typeguard_daemon.service.messages.profile import (
    NOT_STORED,
    DeleteProfile,
    RemoveDrawing,
    RemoveFace,
    RemoveSetup,
    ResetProfile,
    ShowProfile,
)


def show(as_json: Json = False) -> None:
    """List the profile's set-ups."""
    summary = ask_or_apply(ShowProfile())
    lines = [f"model {summary['model']}"]
    for setup in summary["setups"]:
        origin = "from an answer" if setup["origin"] == "vouched" else setup["origin"]
        facts = [" and ".join(setup["channels"]), origin, "adapted" * setup["adapted"], setup["camera"]]
        facts.append(NOT_STORED * (not setup["stored"]))
        lines.append(f"  {setup['name']}: {', '.join(filter(None, facts))}")
    lines += ["  a drawing, for the check before a lock"] * summary["drawing"]
    if face := summary["face"]:
        lines.append(f"  a face, for the glance; added looks: {face['added_looks']}")
    report(summary, "\n".join(lines), as_json)


def reset(as_json: Json = False) -> None:
    """Forget all that was learnt since the enrolment. Needs proof while armed."""
    report(ask_or_apply(ResetProfile()), "The profile is as it was enrolled.", as_json)


def remove(name: str, as_json: Json = False) -> None:
    """Remove one set-up. Needs proof while armed."""
    report(ask_or_apply(RemoveSetup(name)), "The set-up is removed.", as_json)


def remove_drawing(as_json: Json = False) -> None:
    """Erase the drawing, so that doubt locks with no check. Needs proof while armed."""
    report(ask_or_apply(RemoveDrawing()), "The drawing is erased.", as_json)


def remove_face(as_json: Json = False) -> None:
    """Erase the face and its added looks, which ends the glances. Needs proof while armed."""
    report(ask_or_apply(RemoveFace()), "The face is erased.", as_json)


def delete(as_json: Json = False) -> None:
    """Erase the profile and its key, which turns protection off. Needs proof while armed."""
    report(ask_or_apply(DeleteProfile()), "The profile and its key are erased.", as_json)


def register(app: typer.Typer) -> None:
    profile = typer.Typer(help="Show, reset or erase the owner's profile.", no_args_is_help=True)
    profile.command()(show)
    profile.command()(reset)
    profile.command()(remove)
    profile.command()(remove_drawing)
    profile.command()(remove_face)
    profile.command()(delete)
    app.add_typer(profile, name="profile")
