"""Advice on the camera's picture and on the typing, from what the daemon measures."""

import re
from collections.abc import Sequence

from typeguard_daemon.gui.icons import Tone
from typeguard_daemon.service.messages.control import Camera

Advice = tuple[Tone, str]
GOOD_QUALITY, FAIR_QUALITY = 0.8, 0.5
_SLOWEST_FPS = 20
_DIM, _GLARING = 0.2, 0.85
_BUILT_IN = re.compile(r"integrated|built.?in|facetime|macbook|user.facing|front|laptop", re.IGNORECASE)


def on_hands(seen: int) -> Advice:
    if seen == 2:
        return Tone.GOOD, "Both hands are in view."
    return Tone.WARNING, "Only one hand is in view." if seen else "No hands are in view. Rest them on the keys."


def on_light(light: float) -> Advice:
    if light < _DIM:
        return Tone.WARNING, "It is too dark. Turn on a lamp."
    return (Tone.WARNING, "There is glare. Shade the desk.") if light > _GLARING else (Tone.GOOD, "The light is good.")


def on_rate(fps: float) -> Advice:
    if fps < _SLOWEST_FPS:
        return Tone.WARNING, f"Only {fps:.0f} pictures a second. More light often helps."
    return Tone.GOOD, f"{fps:.0f} pictures a second."


def is_built_in(camera: Camera) -> bool:
    """A guess from its name, since no system reports this."""
    return bool(_BUILT_IN.search(camera["label"]))


def used_for_calls(camera: Camera, cameras: Sequence[Camera]) -> bool:
    """A guess, since no system reports this. Calls take the built-in camera, and otherwise the first."""
    built_in = [other for other in cameras if is_built_in(other)]
    return camera in (built_in or cameras[:1])


def quality(both_hands: float | None, flow: float | None) -> tuple[float | None, str]:
    """The lower of the two shares, or None if neither is known yet, and advice on raising it."""
    parts = [
        (share, advice)
        for share, advice in (
            (both_hands, "The camera often misses a hand. Move it, or go back and choose keys only."),
            (flow, "There are many breaks. Keep going, and leave the typos."),
        )
        if share is not None
    ]
    if not parts:
        return None, ""
    share, advice = min(parts)
    return share, "" if share >= GOOD_QUALITY else advice
