"""Named choices and limits that every layer shares. Free of heavy imports, so that the command line can use them."""

from enum import StrEnum

MAX_DRAWING_POINTS, MAX_DRAWING_STROKES = 2000, 40


class Sensitivity(StrEnum):
    RELAXED = "relaxed"
    BALANCED = "balanced"
    STRICT = "strict"


class Act(StrEnum):
    """What the admin's policy can forbid, by setting `allow_` and this name to false."""

    STOP = "stop"
    ERASE = "erase"
    THAT_WAS_ME = "that_was_me"
    ADD_TO_PROFILE = "add_to_profile"
