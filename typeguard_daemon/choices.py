"""Named choices that every layer shares. Free of heavy imports, so that the command line can use them."""

from enum import StrEnum


class Channel(StrEnum):
    HANDS = "hands"
    KEYS = "keys"


class Scorers(StrEnum):
    """Which shipped weights to use."""

    STANDARD = "standard"
    WORKPLACE = "workplace"  # Built without the data sets that forbid commercial use.


class Sensitivity(StrEnum):
    RELAXED = "relaxed"
    BALANCED = "balanced"
    STRICT = "strict"
