"""The demo in a terminal: the tracked hands, and a chart of the confidence."""

import time
from bisect import bisect_right
from collections.abc import Iterator

from rich.console import Console
from rich.live import Live
from rich.text import Text

from typeguard_models.demo.braille import hands_as_text
from typeguard_models.demo.story import Demo, Stage
from typeguard_models.demo.wording import CAPTIONS

WIDTH, HEIGHT = 80, 22
FRAME_S = 0.1
_SPEEDS = {Stage.OWNER: 5, Stage.AWAY: 4, Stage.STRANGER: 1}
_ENROLLING_FRAMES = 20
_COLOURS = {Stage.ENROLLING: "cyan", Stage.OWNER: "green", Stage.AWAY: "bright_black", Stage.STRANGER: "yellow"}
_CHART_ROWS, _CHART_COLUMNS, _FIRST_SPAN_S = 5, 72, 36.0
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BAR_WIDTH = 20


def fits(console: Console) -> bool:
    can_draw = console.is_interactive and not console.legacy_windows and console.encoding.startswith("utf")
    return can_draw and console.width >= WIDTH and console.height >= HEIGHT


def show(demo: Demo, console: Console) -> None:
    with Live(console=console, auto_refresh=False) as live:
        due = time.monotonic()
        for picture in pictures(demo):
            time.sleep(max(0.0, due - time.monotonic()))
            due = time.monotonic() + FRAME_S
            live.update(picture, refresh=True)


def pictures(demo: Demo) -> Iterator[Text]:
    """One for each FRAME_S. The takeover plays in real time, and what leads up to it faster."""
    shown = None
    for _ in demo.steps():
        if demo.stage is Stage.ENROLLING:
            place = int(demo.enrolled_share * _ENROLLING_FRAMES)
        else:
            place = int(demo.t / (FRAME_S * _SPEEDS.get(demo.stage, 1)))
        if (demo.stage, place) != shown:
            shown = demo.stage, place
            yield _picture(demo)


def _picture(demo: Demo) -> Text:
    colour, notes = _COLOURS.get(demo.stage, "red"), _notes(demo)
    hands = [
        Text.assemble((line, colour), "  ", notes.get(row, "")) for row, line in enumerate(hands_as_text(demo.hands))
    ]
    caption = Text(CAPTIONS[demo.stage], "bold" if demo.stage is not Stage.LOCKED else "bold red reverse")
    return Text("\n").join([Text(), caption, *hands, Text(), *_chart(demo)])


def _notes(demo: Demo) -> dict[int, Text]:
    """By row, what stands beside the hands."""
    notes = {1: Text("Simulated hands, as the", "dim"), 2: Text("real tracker sees them", "dim")}
    if demo.stage is Stage.ENROLLING:
        return notes | {5: Text("Enrolment"), 6: _bar(demo.enrolled_share, "cyan")}
    notes |= {
        5: Text("Confidence in the typist"),
        6: _bar(demo.confidence, "green" if demo.confidence > 0.5 else "red"),
    }
    if demo.stage in {Stage.STRANGER, Stage.LOCKED}:
        seconds = max(0.0, demo.t - demo.takeover_s)
        return notes | {
            8: Text("The stranger has had"),
            9: Text(f"{seconds:.1f} s and {demo.strangers_keys(demo.t)} keys"),
        }
    return notes | {8: Text(f"At {_SPEEDS[demo.stage]} times the speed", "dim")}


def _bar(share: float, colour: str) -> Text:
    full = round(share * _BAR_WIDTH)
    return Text.assemble(("█" * full, colour), ("█" * (_BAR_WIDTH - full), "bright_black"), f" {share:4.0%}")


def _chart(demo: Demo) -> list[Text]:
    """Each column is the confidence at its moment, in the colour of whoever was there."""
    column_s = max(_FIRST_SPAN_S, demo.t + 3) / _CHART_COLUMNS
    rows = [Text.assemble((f"{label:>5} ", "dim")) for label in ("100%", *[""] * (_CHART_ROWS - 2), "0%", "")]
    times, labels = [moment.t for moment in demo.moments], ""
    for column in range(0 if demo.stage is Stage.ENROLLING else int(demo.t / column_s)):
        t = (column + 1) * column_s
        stage = Stage.OWNER if t <= demo.left_s else Stage.AWAY if t < demo.takeover_s else Stage.STRANGER
        confidence = demo.moments[latest - 1].confidence if (latest := bisect_right(times, t)) else 1.0
        eighths = 1 if stage is Stage.AWAY else max(1, round(confidence * 8 * _CHART_ROWS))
        for height, row in enumerate(reversed(rows[:-1])):
            row.append(_EIGHTHS[min(max(eighths - 8 * height, 0), 8)], _COLOURS[stage])
        if stage.name.lower() not in labels:
            labels = f"{labels:{column}}{stage.name.lower()}"
    if demo.stage is Stage.LOCKED:
        rows[-2].append("LOCK", "bold red reverse")
    rows[-1].append(labels)
    return rows
