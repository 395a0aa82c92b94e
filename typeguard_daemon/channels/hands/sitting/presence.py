"""How long hands have been in the picture without a break."""

import math

from typeguard_daemon.channels.hands.recording import WRIST, HandFrame

_LEFT_AFTER_S = 1.0  # The tracker loses a hand for less than this now and then, and nobody changes seats so fast.
_FURTHEST_STEP = 2.0  # Palm lengths. A hand that is found further away is another hand.
_KNUCKLE = 9


class Presence:
    def __init__(self) -> None:
        self._hands: list[tuple[complex, float, float]] = []
        """Where each hand was last seen, when that was, and when it arrived."""

    @property
    def since_t(self) -> float:
        """When the hand that has stayed longest arrived."""
        return min((arrived_t for _, _, arrived_t in self._hands), default=math.inf)

    def add(self, frame: HandFrame) -> None:
        before = [hand for hand in self._hands if abs(frame.t - hand[1]) < _LEFT_AFTER_S]
        seen = []
        for joints, score in zip(
            frame.joints[:, [WRIST, _KNUCKLE], :2].tolist(), frame.score[:, _KNUCKLE], strict=True
        ):
            wrist, place = complex(*joints[0]), complex(*joints[1])
            if score > 0 and math.isfinite(abs(place)):
                nearest = min(before, key=lambda hand: abs(hand[0] - place), default=None)
                # With the wrist unseen the comparison is false, and the nearest hand is taken to be this one.
                if nearest and not abs(nearest[0] - place) > _FURTHEST_STEP * abs(wrist - place):
                    before.remove(nearest)
                    seen.append((place, frame.t, nearest[2]))
                else:
                    seen.append((place, frame.t, frame.t))
        self._hands = seen if len(seen) == 2 else seen + before
