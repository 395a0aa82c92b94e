"""One hand that the tracker is following."""

from dataclasses import dataclass
from typing import Self

from typeguard_daemon.arrays import Array
from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.camera.region import Region
from typeguard_daemon.channels.hands.tracking.flow import Flow
from typeguard_daemon.channels.hands.tracking.framing import around_joints
from typeguard_daemon.channels.hands.tracking.likeness import likeness
from typeguard_daemon.channels.hands.tracking.networks import Sighting

PRESENT = 0.5
OLDEST_KEY_FRAME_S = 0.25
_SAME_HAND_OVERLAP = 0.5
_MOST_DOUBT = 0.012
_SETTLING_READS = 3  # The first crop comes from a rough palm box, and each read frames the next one better.
_IDLE = 0.06  # Diagonals a second. Typing fingers measure 0.1 to 0.7, and a still hand in a noisy picture under 0.03.
_ACTIVITY_OVER_S = 0.5
_LEAST_LIKENESS = 0.9  # With real hands painted out of their pictures, it is 0.5 as a rule and 0.8 at most.
_OLDEST_UNCHANGED_S = 8.0


@dataclass(eq=False)
class Hand:
    joints: Array
    presence: float
    region: Region
    flow: Flow
    read_in: Frame
    present_t: float
    reads: int = 1
    activity: float = _IDLE
    """How fast its fingers have moved of late. It starts on the border between idle and busy."""

    @classmethod
    def sighted(cls, frame: Frame, sighting: Sighting) -> Self:
        region, flow = around_joints(sighting.joints), Flow(frame.image, sighting.joints)
        return cls(sighting.joints, sighting.presence, region, flow, frame, frame.t)

    def updated(self, frame: Frame, sighting: Sighting) -> Self:
        """If the network is very unsure that a hand is there, the joints from optical flow are kept."""
        joints = sighting.joints if sighting.presence >= PRESENT / 2 else self.joints
        hand = self.sighted(frame, Sighting(joints, sighting.presence))
        hand.reads, hand.present_t = self.reads + 1, frame.t if sighting.presence >= PRESENT else self.present_t
        kept = max(0.0, 1 - (frame.t - self.read_t) / _ACTIVITY_OVER_S)
        hand.activity = kept * self.activity + self.flow.bend / _ACTIVITY_OVER_S
        return hand

    @property
    def read_t(self) -> float:
        return self.read_in.t

    @property
    def idle(self) -> bool:
        return self.activity < _IDLE

    def urgency(self, t: float) -> float:
        """One or more when the network should look again."""
        unsettled = self.reads < _SETTLING_READS or self.presence < PRESENT
        return self.flow.doubt / _MOST_DOUBT + (t - self.read_t) / OLDEST_KEY_FRAME_S + unsettled

    def has_stayed(self, frame: Frame) -> bool:
        """Whether its part of the picture still looks as it did when the network found it there."""
        if self.presence < PRESENT or self.reads < _SETTLING_READS or frame.t - self.read_t > _OLDEST_UNCHANGED_S:
            return False
        return likeness(self.read_in, frame, self.joints) >= _LEAST_LIKENESS


def is_apart(region: Region, hands: list[Hand]) -> bool:
    return all(region.overlap(hand.region) < _SAME_HAND_OVERLAP for hand in hands)
