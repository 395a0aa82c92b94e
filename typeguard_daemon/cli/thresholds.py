"""`thresholds`: the trade between false locks and time to lock."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.cli import config
from typeguard_daemon.cli.asking import ask_or_apply, report
from typeguard_daemon.cli.output import Json
from typeguard_daemon.cli.report import BUDGET, Budget, own_use, verdict
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.engine.thresholds import LIMITS, figures_for
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.progress import progress
from typeguard_daemon.service.messages.profile import ShowProfile
from typeguard_daemon.service.messages.settings import ChangeSettings, ListSettings
from typeguard_daemon.storage.paths import Paths


def show(as_json: Json = False) -> None:
    """Show what each sensitivity costs and gives in a takeover, with keys alone and this profile's set-ups."""
    chosen, origins = ask_or_apply(ListSettings())["settings"]["sensitivity"], []
    with suppress(TypeGuardError):  # With no profile to open, the figures are for a new one.
        origins = [setup["origin"] for setup in ask_or_apply(ShowProfile())["setups"] if "keys" in setup["channels"]]
    setups = {"enrolled": max(1, origins.count("enrolled")), "answered": origins.count("vouched")}
    levels, lines = {}, ["  sensitivity  threshold  false locks a day  a stranger's keys until a lock  locked by 500"]
    for level in Sensitivity:
        figures, mark = figures_for(level, **setups), "*" if level == chosen["value"] else " "
        levels[level] = {"threshold": LIMITS[level], **vars(figures)}
        costs = f"{figures.false_locks_per_day:19.2g}{figures.keys_to_lock:32}{figures.locked_percent:14}%"
        lines.append(f"{mark} {level:11}{LIMITS[level]:11g}{costs}")
    lines.append(f"For a stranger who takes over after a pause, with {sum(setups.values())} set-up(s) of keys.")
    reply = {"sensitivity": chosen["value"], "source": chosen["source"], "levels": levels, "setups": setups}
    report(reply, "\n".join(lines), as_json)


def set_sensitivity(level: Annotated[Sensitivity, typer.Argument(case_sensitive=False)], as_json: Json = False) -> None:
    """Choose a sensitivity. A looser one needs proof while armed."""
    config.change({"sensitivity": level}, as_json)


def calibrate(
    recordings: Annotated[
        list[Path] | None, typer.Argument(help="The owner's, from another day. Else everyday use is what counts.")
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Set the sensitivity that is recommended.")] = False,
    budget: Budget = BUDGET,
    as_json: Json = False,
) -> None:
    """Count the false locks of each sensitivity on the owner's typing, and recommend one."""
    from typeguard_daemon.usage.advice import advise, false_locks

    counts = _replayed(recordings) if recordings else own_use()
    advice, chosen = advise([counts], budget), ask_or_apply(ListSettings())["settings"]["sensitivity"]["value"]
    if applied := apply and advice.recommended is not None:
        ask_or_apply(ChangeSettings({"sensitivity": advice.recommended}))
    typing_s, found = round(counts.hours * 3600), {level: false_locks(counts, level) for level in Sensitivity}
    lines = [
        f"False locks in {timedelta(seconds=typing_s)} of typing: {', '.join(f'{k} {n}' for k, n in found.items())}.",
        verdict(advice),
    ]
    if apply:
        lines.append(f"Set to {advice.recommended}." if applied else f"It stays {chosen}.")
    reply = {"typing_s": typing_s, "false_locks": found, "recommended": advice.recommended or chosen}
    reply |= {"enough_evidence": advice.recommended is not None, "reason": advice.reason, "applied": applied}
    report(reply, "\n".join(lines), as_json)


def _replayed(recordings: list[Path]) -> Counts:
    from typeguard_daemon import library
    from typeguard_daemon.profile.calibration import count_false_locks
    from typeguard_daemon.profile.file import ProfileFile
    from typeguard_daemon.profile.making import chosen_recognisers
    from typeguard_daemon.profile.opening import rebuilt
    from typeguard_daemon.service.offline import stored_configuration

    paths = Paths.find()
    stored = ProfileFile(paths.profile).load()
    recognisers = chosen_recognisers(stored_configuration(paths).settings, stored.channels)[0]
    parts = (list(entry.read_channels().values()) for entry in progress(library.entries(recordings), "Replaying"))
    return count_false_locks(recognisers, rebuilt(stored, recognisers).setups, parts)


def register(app: typer.Typer) -> None:
    thresholds = typer.Typer(help="Trade false locks against time to lock.", no_args_is_help=True)
    thresholds.command()(show)
    thresholds.command("set")(set_sensitivity)
    thresholds.command()(calibrate)
    app.add_typer(thresholds, name="thresholds")
