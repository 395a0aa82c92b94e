"""`typeguard demo`."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from typeguard_daemon.cli.output import Json, replacing
from typeguard_daemon.errors import TypeGuardError

if TYPE_CHECKING:
    from typeguard_models.demo.story import Demo

OPENING = "TypeGuard demo: simulated people and the real engine. Your screen stays open."
SEED = 1
_PLOT_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def register(app: typer.Typer) -> None:
    app.command()(demo)


def demo(
    plot: Annotated[Path | None, typer.Option(help="Save the confidence plot as PNG, SVG or PDF.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=400_000, help="Picks the two simulated people.")] = SEED,
    as_json: Json = False,
) -> None:
    """Watch a simulated stranger take over from a simulated owner. Needs no camera, and locks nothing."""
    if plot and plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise TypeGuardError(
            f"{plot.name} is not a kind of picture that can be saved",
            "End it in .png, .svg or .pdf",
            code="bad_argument",
        )
    with ExitStack() as stack:
        picture = stack.enter_context(replacing(plot)) if plot else None
        typer.echo(OPENING, err=True)  # Before the imports, which take seconds the first time.
        from typeguard_models.demo.story import Demo

        story = Demo(seed)
        if as_json:
            _print_json(story)
        else:
            _show(story)
        if picture:
            from typeguard_models.demo.plot import plot as save_plot

            save_plot(story, picture)


def _print_json(story: Demo) -> None:
    for _ in story.steps():
        pass
    confidence = [{"t": round(moment.t, 2), "confidence": round(moment.confidence, 3)} for moment in story.moments]
    outcome = {"owner_locks": story.owner_locks, "stranger_locked_s": story.stranger_locked_s}
    print(json.dumps({**outcome, "takeover_s": story.takeover_s, "confidence": confidence}))


def _show(story: Demo) -> None:
    from rich.console import Console

    from typeguard_models.demo import narration, screen, wording

    if screen.fits(console := Console()):
        screen.show(story, console)
    else:
        for line in narration.narrate(story, draws_hands=console.encoding.startswith("utf")):
            typer.echo(line)
    typer.echo("\n".join(["", *wording.conclusion(story)]))
