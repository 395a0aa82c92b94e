"""Follows the two hands that type through frames: the network on key frames, and optical flow between them."""

from dataclasses import replace

import cv2
import numpy as np

from typeguard_daemon.camera.frame import Frame
from typeguard_daemon.camera.region import Region
from typeguard_daemon.channels.hands.pace import Pace
from typeguard_daemon.channels.hands.recording import JOINTS, HandFrame
from typeguard_daemon.channels.hands.tracking.hand import OLDEST_KEY_FRAME_S, PRESENT, Hand, is_apart
from typeguard_daemon.channels.hands.tracking.looks import look_at
from typeguard_daemon.channels.hands.tracking.movement import Movement
from typeguard_daemon.channels.hands.tracking.networks import LandmarkReader, PalmDetector, Sighting, whole_picture
from typeguard_daemon.channels.hands.tracking.sides import Sides
from typeguard_daemon.inference import CPU, CUDA, best_provider
from typeguard_weights import WEIGHTS

_SURE = 0.7
_GRACE_S = 0.5
_PALM_LOGIT = -1.0  # MediaPipe uses 0. A lower threshold makes up for searching less often.
_READS_PER_S = 20.0
_READS_SAVED = 20.0
_WATCHING_READS_PER_S, _WATCHING_READS_SAVED = 2.0, 8.0
_READS_LOW = 4.0
_READS_PER_SEARCH = 4.0
_LONGEST_SEARCH_WAIT_S = 0.6
_ONE_IDLE_WAIT_S = 3.0
_WIDER = 1.3
_MOST_BYSTANDERS = 4
_LOOK_EVERY_S = 0.24


class HandTracker:
    """Without CUDA, network time is rationed per second, so the CPU used hardly grows with the frame rate.

    While a followed hand is idle, the picture is searched for others. Those are watched by flow alone, as bystanders,
    and one whose fingers move takes the idle hand's place.
    """

    def __init__(self, every_frame: bool | None = None, provider: str | None = None) -> None:
        """`every_frame` runs the full network on each frame, which by default is done only on CUDA."""
        cv2.setNumThreads(1)  # A pool costs more CPU than it saves on pictures this small.
        self._find_palms = PalmDetector(WEIGHTS / "palm.onnx", provider or best_provider())
        self.provider = self._find_palms.provider
        self._every_frame = self.provider == CUDA if every_frame is None else every_frame
        landmarks = "landmarks-int8.onnx" if self.provider == CPU and not self._every_frame else "landmarks.onnx"
        self._read = LandmarkReader(WEIGHTS / landmarks, self.provider)
        self.reset()

    def reset(self) -> None:
        self._hands: list[Hand] = []
        self._bystanders: list[Hand] = []
        self._sides, self._movement, self._searches = Sides(), Movement(), 0
        self._t = self._searched_t = self._looked_t = -np.inf
        self._reads_left = _READS_SAVED

    def follow(self, frame: Frame, pace: Pace) -> HandFrame:
        """The pace may change from one frame to the next."""
        if pace is Pace.FULL:
            return self.track(frame)
        self._advance(frame.t, _WATCHING_READS_PER_S, _WATCHING_READS_SAVED)
        if pace is not Pace.TRUSTING:
            self._watch(frame, fewest_hands=2 if pace is Pace.READY else 1)
        return self._skeletons(frame)

    def track(self, frame: Frame) -> HandFrame:
        """Joints in the frame's pixels. A joint's score is its hand's presence, less the doubt that flow has added."""
        self._advance(frame.t, _READS_PER_S, _READS_SAVED)
        # Two frames in three go to the network as well, so decoding the others in grey for flow would save nothing.
        for hand in self._hands + self._bystanders:
            hand.joints = hand.flow.follow(frame.image)
        self._watch_bystanders(frame)
        # The fewer runs of the network are left in the ration, the more urgent a hand must be to get one.
        needed = 0 if self._every_frame else max(1, _READS_LOW / max(self._reads_left, 1e-3))
        self._refresh(frame, [hand for hand in self._hands if hand.urgency(frame.t) >= needed])
        if self._search_is_due(frame.t):
            self._search(frame, has_spare=any(hand.idle for hand in self._hands))
        hands = self._skeletons(frame)
        if frame.t - self._looked_t < _LOOK_EVERY_S or not any(hand.read_in is frame for hand in self._hands):
            return hands
        self._looked_t = frame.t
        return replace(hands, look=look_at(frame.image, hands.joints, hands.score))

    def _watch(self, frame: Frame, fewest_hands: int) -> None:
        """Finds only whether the hands are still there, from a few frames a second.

        A hand is read again when its part of the picture changes, and otherwise keeps its joints. While there are
        under `fewest_hands`, movement sets off a search.
        """
        self._bystanders, had = [], len(self._hands)
        old = [hand for hand in self._hands if frame.t - hand.read_t >= OLDEST_KEY_FRAME_S]
        self._refresh(frame, [hand for hand in old if not hand.has_stayed(frame)])
        self._reads_left = max(0, self._reads_left)  # These runs are outside the ration, so they must not overdraw it.
        may_search = len(self._hands) < fewest_hands and self._reads_left >= _READS_PER_SEARCH
        is_unsearched = len(self._hands) < had or self._searched_t == -np.inf
        if may_search and (self._movement.since_last(frame) or is_unsearched):
            self._searches = 0
            self._search(frame, has_spare=False)

    def _advance(self, t: float, reads_per_s: float, most_saved: float) -> None:
        if not 0 <= t - self._t < 1:
            self.reset()
        self._reads_left = min(most_saved, self._reads_left + (t - self._t) * reads_per_s)
        self._t = t

    def _skeletons(self, frame: Frame) -> HandFrame:
        joints, score = np.full((2, JOINTS, 2), np.nan, np.float32), np.zeros((2, JOINTS), np.float32)
        sides = self._sides.assign([hand.region for hand in self._hands], frame.width)
        for side, hand in zip(sides, self._hands, strict=True):
            joints[side], score[side] = hand.joints, hand.presence * hand.flow.reliability
        return HandFrame(frame.t, joints, score)

    def _refresh(self, frame: Frame, due: list[Hand]) -> None:
        if due:
            self._keep_best([hand for hand in self._hands if hand not in due] + self._read_again(frame, due))

    def _read_again(self, frame: Frame, hands: list[Hand]) -> list[Hand]:
        self._reads_left -= len(hands)
        sightings = self._read(frame.image, [hand.region for hand in hands])
        return [hand.updated(frame, sighting) for hand, sighting in zip(hands, sightings, strict=True)]

    def _watch_bystanders(self, frame: Frame) -> None:
        """A bystander that moves is followed if there is room. Otherwise it is dropped until a search finds it."""
        for hand in [hand for hand in self._bystanders if frame.t - hand.read_t >= OLDEST_KEY_FRAME_S]:
            self._bystanders.remove(hand)
            carried = hand.updated(frame, Sighting(hand.joints, hand.presence))
            if carried.idle:
                self._bystanders.append(carried)
            elif len(self._hands) < 2 or any(other.idle for other in self._hands):
                (read,) = self._read_again(frame, [hand])
                if read.presence >= PRESENT and is_apart(read.region, self._hands):
                    self._make_room()
                    self._hands.append(read)

    def _make_room(self) -> None:
        if len(self._hands) == 2:
            idlest = min(self._hands, key=lambda hand: hand.activity)
            self._hands.remove(idlest)
            self._bystanders.append(idlest)

    def _search_is_due(self, t: float) -> bool:
        waited_s = t - self._searched_t
        if sum(hand.presence >= _SURE for hand in self._hands) < 2:
            return self._reads_left > _READS_SAVED - 2 * _READS_PER_SEARCH or waited_s > _LONGEST_SEARCH_WAIT_S
        if not (idle := sum(hand.idle for hand in self._hands)):
            self._searches = 0
        # One idle hand beside a busy one is most often the typist's own.
        return idle > 0 and waited_s > (_LONGEST_SEARCH_WAIT_S if idle == 2 or self._bystanders else _ONE_IDLE_WAIT_S)

    def _search(self, frame: Frame, has_spare: bool) -> None:
        sure = [hand for hand in self._hands if hand.presence >= _SURE]
        wanted = 2 - len(sure)
        spare = _MOST_BYSTANDERS if has_spare else 0
        palms = self._find_palms(frame.image, _PALM_LOGIT, self._next_view(frame, bool(spare or self._bystanders)))
        regions = [region for region in palms if is_apart(region, sure + self._bystanders)][: wanted + spare]
        self._searched_t = frame.t
        self._reads_left = max(0, self._reads_left - _READS_PER_SEARCH - len(regions))
        found = [Hand.sighted(frame, seen) for seen in self._read(frame.image, regions) if seen.presence >= PRESENT]
        found = [hand for hand in found if is_apart(hand.region, self._bystanders)]
        self._keep_best(self._hands + found[:wanted])
        for hand in found[wanted:]:
            if is_apart(hand.region, self._hands + self._bystanders):
                self._bystanders = [*self._bystanders, hand][-_MOST_BYSTANDERS:]

    def _next_view(self, frame: Frame, has_still_hands: bool) -> Region | None:
        """While searches find too few hands, they take turns between the plain picture and other views of it."""
        moving = self._movement.since_last(frame) if has_still_hands else None
        views = [*[moving] * bool(moving), None, whole_picture(frame.image, _WIDER)]
        self._searches += 1
        return views[(self._searches - 1) % len(views)]

    def _keep_best(self, candidates: list[Hand]) -> None:
        self._hands = []
        for hand in sorted(candidates, key=lambda hand: -hand.presence):
            if is_apart(hand.region, self._hands) and len(self._hands) < 2 and hand.read_t - hand.present_t < _GRACE_S:
                self._hands.append(hand)
