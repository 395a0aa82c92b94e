"""`enroll`: making the owner's profile."""

from pathlib import Path
from typing import Annotated

import typer

from typeguard_daemon.cli.asking import ask_or_apply, report
from typeguard_daemon.cli.output import Json
from typeguard_daemon.desktop import require_supported
from typeguard_daemon.errors import TypeGuardError, as_line
from typeguard_daemon.service.messages.profile import AdoptProfile, is_one_short_line
from typeguard_daemon.service.messages.status import Status
from typeguard_daemon.service.protocol import State
from typeguard_daemon.storage.paths import Paths


def enroll(
    more: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", help="More recordings for --from.")] = None,
    sources: Annotated[
        list[Path] | None, typer.Option("--from", metavar="PATH", help="Enrol from recordings: files or folders.")
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Add a set-up, instead of replacing the profile.")] = False,
    name: Annotated[str | None, typer.Option(help="The set-up's name.")] = None,
    camera: Annotated[
        str | None, typer.Option(help="The camera that sees the hands, or the face if there are none.")
    ] = None,
    drawing: Annotated[bool, typer.Option("--drawing", help="Enrol a doodle or signature for the check.")] = False,
    face: Annotated[bool, typer.Option("--face", help="Enrol the face, and keep the rest of the profile.")] = False,
    resume: Annotated[bool, typer.Option("--resume", hidden=True)] = False,
    as_json: Json = False,
) -> None:
    """Teach TypeGuard how the owner types. Enrolment from recordings arms it, unless the policy says to watch."""
    require_supported()
    if more and not sources:
        raise TypeGuardError(
            "Recordings were given without --from", "Run `typeguard enroll --from PATH...`", code="bad_argument"
        )
    if sources and drawing:
        raise TypeGuardError(
            "A drawing is enrolled on the pad that will check it", "Leave out --from", code="bad_argument"
        )
    if face and drawing:
        raise TypeGuardError("A face and a drawing are enrolled apart", "Leave out one of them", code="bad_argument")
    if sources:
        _from_recordings([*sources, *(more or [])], add, face, name or "desk", camera, as_json)
        return
    from typeguard_enrollment import wizard
    from typeguard_enrollment.plan import Plan, Purpose

    purpose = Purpose.DRAWING if drawing else Purpose.FACE if face else Purpose.ADD if add else Purpose.ENROL
    raise typer.Exit(wizard.main(Plan(purpose, name=name or "", camera=camera, resumed=resume)))


def _from_recordings(sources: list[Path], add: bool, face: bool, name: str, camera: str | None, as_json: bool) -> None:
    from typeguard_daemon.desktop.camera_names import stable_name
    from typeguard_daemon.diagnosis.doctor import foreseen_blindness
    from typeguard_daemon.profile.file import ProfileFile
    from typeguard_daemon.profile.making import face_from_files, profile_from_files
    from typeguard_daemon.service import consent
    from typeguard_daemon.service.offline import stored_configuration

    if not is_one_short_line(name):
        raise TypeGuardError(
            f"{name[:70]!r} cannot name a set-up", "Use one line of at most 60 characters", code="bad_argument"
        )
    paths = Paths.find()
    settings = stored_configuration(paths).settings
    chosen = "" if camera is None else stable_name(camera)
    profile, left_out = (
        (face_from_files(sources, chosen), {}) if face else profile_from_files(sources, settings, name, chosen)
    )

    kept = "TypeGuard keeps the keys and hand skeletons of these recordings, and numbers that describe any face."
    typer.echo(
        f"{consent.stored(kept, settings)} {consent.ADMIN_SEES} {consent.admins_rules(settings)}".strip(), err=True
    )

    # The daemon alone replaces the profile that it guards, so the new one waits beside it, encrypted.
    staged = ProfileFile(paths.staged_profile)
    staged.erase()
    staged.save(profile)
    try:
        reply = ask_or_apply(AdoptProfile(profile.enrolment, add or face, consent=True))
    finally:
        staged.erase()
    channels = sorted(profile.channels)
    lines = [f"Enrolled {' and '.join(channels + ['the face'] * bool(profile.face))}."]
    lines += [f"Left out {channel}. {problem}" for channel, problem in left_out.items()]
    if "hands" in channels and not (camera or settings.camera):
        lines.append("Choose the camera that sees the hands: `typeguard config set camera NAME`.")
    if reply["running"]:
        lines += _outcome(reply)
    else:
        if problem := foreseen_blindness(ProfileFile(paths.profile).load(), stored_configuration(paths)):
            lines.append(str(problem))
        if stored_configuration(paths).in_pilot:
            lines.append("The admin's policy says to watch, so it will not lock. `typeguard arm` turns locking on.")
        lines.append("Start it with `typeguard service install` or `typeguard run`.")
    facts = {"channels": channels, "face": bool(profile.face), "model": profile.model, "running": reply["running"]}
    facts["left_out"] = {channel: problem.fields() for channel, problem in left_out.items()}
    report(facts | {"state": reply["state"] if reply["running"] else "not running"}, "\n".join(lines), as_json)


def _outcome(status: Status) -> list[str]:
    if status["state"] == State.PROTECTING:
        return ["It is armed."]
    lines = [f"It is not protecting: {status['reason']}. {status['remedy']}."]
    if status["state"] == State.WATCHING and not (status["live_channels"] or status["face"]["live"]):
        problems = [channel["problem"] for channel in status["channels"].values() if channel["enrolled"]]
        lines += ["Nothing is being judged.", *map(as_line, filter(None, problems))]
    return lines


def register(app: typer.Typer) -> None:
    app.command()(enroll)
