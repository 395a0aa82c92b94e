"""The demo as plain lines, for a log or a terminal that cannot draw it."""

from collections.abc import Iterator

from typeguard_models.demo.braille import hands_as_text
from typeguard_models.demo.story import Demo, Stage
from typeguard_models.demo.wording import CAPTIONS

_BAR_WIDTH = 30
_LEAST_CHANGE, _LONGEST_SILENCE_S = 0.08, 15.0
_HANDS_AFTER_S = 0.5


def narrate(demo: Demo, draws_hands: bool) -> Iterator[str]:
    """It gives the confidence when that changes, and otherwise only now and then."""
    stage, thirds, began_t, drawn, told = None, 0, 0.0, False, (0.0, 1.0)
    for _ in demo.steps():
        if demo.stage is Stage.LOCKED:
            yield _confidence(demo)
        if demo.stage is not stage:
            stage, began_t, drawn, told = demo.stage, demo.t, False, (demo.t, demo.confidence)
            yield from ("", CAPTIONS[stage])
        if stage is Stage.ENROLLING and int(3 * demo.enrolled_share) > thirds:
            thirds += 1
            yield f"  {demo.enrolled_share:4.0%} tracked"
        if stage not in {Stage.OWNER, Stage.STRANGER}:
            continue
        if not drawn and demo.t >= began_t + _HANDS_AFTER_S:
            drawn = True
            yield from (line.rstrip() for line in hands_as_text(demo.hands) if draws_hands and line.strip())
            yield _confidence(demo)
        elif demo.t - told[0] >= _LONGEST_SILENCE_S or abs(demo.confidence - told[1]) >= _LEAST_CHANGE:
            told = demo.t, demo.confidence
            yield _confidence(demo)


def _confidence(demo: Demo) -> str:
    bar = "#" * round(demo.confidence * _BAR_WIDTH)
    return f"  {demo.t:5.1f} s  confidence |{bar:{_BAR_WIDTH}}| {demo.confidence:4.0%}"
