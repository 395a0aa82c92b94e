"""How closely the camera follows the hands."""

from enum import Enum

_SLOWEST_FPS = 15
_TYPING_S = 1.5  # Hands are judged only in windows that hold key presses.
_PAUSE_S = 0.75  # So the hands are first looked for 1.2 to 1.7 s after a key. Two people need 4 s to change places.


class Pace(Enum):
    """Each value is the time between two frames that are looked at, in seconds."""

    FULL = 0.04
    """Every joint is tracked. This leaves 20 to 35 frames a second, of which a window takes 16."""
    READY = 0.2
    """Nobody is typing, but the next keys will be judged with the hands before them. Windows bridge 0.25 s."""
    WATCHING = 0.4
    """The owner has paused, and it matters only whether the hands leave."""
    TRUSTING = 0.5
    """The owner is typing, so the hands cannot have left. Only the picture's health is checked."""

    def step_s(self, fps: float) -> float:
        """The least time between two frames that are taken. It is half a frame short, to pick the nearest frame."""
        return self.value - 0.5 / max(fps, _SLOWEST_FPS)


def pace_for(eased: bool, since_key_s: float) -> Pace:
    """For use while keys are heard. `eased` comes from the engine."""
    if eased:
        return Pace.TRUSTING if since_key_s < _PAUSE_S else Pace.WATCHING
    return Pace.FULL if since_key_s < _TYPING_S else Pace.READY
