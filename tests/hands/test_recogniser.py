from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from tests import needs
from tests.typists import typing_hands
from typeguard_daemon.camera.video import Video
from typeguard_daemon.channels.hands.description import SHAPE
from typeguard_daemon.channels.hands.recogniser import HandRecogniser, describe_recording
from typeguard_daemon.channels.hands.recording import Hands
from typeguard_daemon.channels.hands.tracking.from_video import track_video
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_daemon.errors import TypeGuardError

PEOPLE = range(4)


@pytest.fixture(scope="module")
def recogniser():
    return HandRecogniser()


def enrol_all(recogniser):
    return [recogniser.enrol([typing_hands(seed, 5, take) for take in range(3)]) for seed in PEOPLE]


@pytest.fixture(scope="module")
def templates(recogniser):
    return enrol_all(recogniser)


@pytest.mark.parametrize("fps", [25, 100])
def test_owners_are_accepted_and_most_strangers_refused_at_any_frame_rate(fps):
    recogniser = HandRecogniser()
    scores = recogniser.score(enrol_all(recogniser), [typing_hands(seed, 4, 9, fps) for seed in PEOPLE])
    owners, strangers = np.diag(scores), scores[~np.eye(len(PEOPLE), dtype=bool)]
    assert owners.min() > max(0, strangers.max()) + 4
    assert np.mean(strangers < 0) > 0.8  # People 0 and 3 have much the same hands.


def zeroed_joints(hands):
    """As the paper's detector reports a lost joint: here a thumb's tip and an index finger's."""
    kept = ~np.isin(np.arange(21), [4, 8])
    return replace(hands, joints=hands.joints * kept[:, None], score=hands.score * kept)


def one_hand(hands):
    return replace(hands, joints=hands.joints * np.array([np.nan, 1], np.float32)[:, None, None])


@pytest.mark.parametrize(
    "spoil",
    [
        one_hand,
        zeroed_joints,
        lambda hands: replace(hands, joints=hands.joints / 640),
        lambda hands: replace(hands, t=hands.t + 1.8e9),
    ],
    ids=["one hand", "zeroed joints", "another unit", "a wall clock"],
)
def test_people_are_still_told_apart_with(recogniser, templates, spoil):
    scores = recogniser.score(templates, [spoil(typing_hands(seed, 4, 9)) for seed in PEOPLE])
    assert scores.argmax(1).tolist() == list(PEOPLE)


def test_a_score_depends_on_nobody_else(recogniser, templates):
    probes = [typing_hands(seed, 3, 9) for seed in PEOPLE]
    assert recogniser.score(templates[2:3], probes[1:2])[0, 0] == pytest.approx(
        recogniser.score(templates, probes)[1, 2]
    )


def test_the_least_input_gets_a_finite_score(recogniser, templates):
    hands = one_hand(typing_hands(1, 1))
    brief = Hands(hands.t[:8], hands.joints[:8], hands.score[:8])
    flat = replace(brief, joints=np.zeros_like(brief.joints))
    galleries = [*templates, recogniser.enrol([brief]), recogniser.enrol([flat])]
    scores = recogniser.score(galleries, [brief, flat, typing_hands(2, 3)])
    assert np.isfinite(scores).all()
    assert scores[1].max() < 0
    assert scores[:, -1].max() < 0


def test_seven_seconds_enrol_and_three_do_not(recogniser):
    assert recogniser.enrol_typing([typing_hands(1, 7)])["windows"].max() > 5
    with pytest.raises(TypeGuardError, match="too little typing"):
        recogniser.enrol_typing([typing_hands(1, 3)])


def test_adaptation_keeps_its_pace_and_stays_near_the_enrolment(recogniser):
    enrolled = recogniser.enrol_typing([typing_hands(0, 10, take) for take in range(3)])
    first, second = (describe_recording(typing_hands(0, 20, take), recogniser.stylenet, 0.5) for take in (5, 6))

    def distance(one, other):
        return np.linalg.norm(one["mean"][:, SHAPE] - other["mean"][:, SHAPE])

    template = enrolled
    for _ in range(30):
        template = recogniser.adapt(template, first)
    assert distance(template, enrolled) / distance(recogniser.fit(first), enrolled) == pytest.approx(0.5, abs=0.01)
    step = distance(recogniser.adapt(template, second), template)
    assert step / distance(recogniser.fit(first), recogniser.fit(second)) == pytest.approx(0.1, abs=0.01)
    assert np.array_equal(template["spread"], enrolled["spread"])


def test_hands_that_the_enrolment_refuses_teach_nothing(recogniser, templates):
    samples = describe_recording(typing_hands(1, 15, 5), recogniser.stylenet)
    assert recogniser.adapt(templates[0], samples) is templates[0]


def test_a_profile_from_the_cpu_tracker_knows_its_owner_through_the_gpu_trackers_network(recogniser):
    video = needs.data("video/side-above.mp4")
    by_flow = track_video(video, HandTracker(every_frame=False)).between(0, 8)
    frames = (frame for frame in islice(Video(video), 0, None, 2) if frame.t > 11)
    by_network = Hands.from_frames(map(HandTracker(every_frame=True).track, frames))
    assert recogniser.score([recogniser.enrol_typing([by_flow])], [by_network])[0, 0] > 0
