"""What the demo shows. Its outcome is tested with the whole chain."""

import io

import pytest
from rich.console import Console

from typeguard_models.demo import screen, story, wording
from typeguard_models.demo.narration import narrate
from typeguard_models.demo.story import Demo, Stage


def test_a_terminal_and_a_log_both_get_the_whole_story(monkeypatch):
    for name, value in {"_ENROLMENT_SITTINGS": 1, "_OWNER_S": 2, "STRANGER_S": 2}.items():
        monkeypatch.setattr(story, name, value)
    demo = Demo(1)
    states = [vars(demo) | {"moments": list(demo.moments)} for _ in demo.steps()]
    monkeypatch.setattr(Demo, "steps", lambda demo: map(vars(demo).update, states))
    captions = [wording.CAPTIONS[stage] for stage in Stage if stage is not Stage.LOCKED]

    log = "\n".join([*narrate(demo, draws_hands=False), *wording.conclusion(demo)])
    assert log.isascii() and all(words in log for words in (*captions, "keys alone", "typeguard enroll"))
    pictures = [picture.plain for picture in screen.pictures(demo)]
    assert all(any(caption in picture for picture in pictures) for caption in captions)
    assert sum("\u2800" < letter <= "\u28ff" for letter in pictures[-1]) > 50
    assert {picture.count("\n") + 1 for picture in pictures} <= set(range(screen.HEIGHT))
    assert max(len(line) for picture in pictures for line in picture.splitlines()) <= screen.WIDTH


@pytest.mark.parametrize(
    ("encoding", "width", "fits"), [("utf-8", 80, True), ("utf-8", 60, False), ("ascii", 80, False)]
)
def test_it_draws_only_where_that_can_be_read(encoding, width, fits):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    assert screen.fits(Console(file=file, force_interactive=True, width=width, height=24)) is fits
