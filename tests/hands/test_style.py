from dataclasses import replace

import numpy as np
import pytest

from tests import needs
from tests.typists import sitting, typing_hands, typing_keys
from typeguard_daemon.channels.hands import fingering
from typeguard_daemon.channels.hands.description import FINGERING, STYLE, average
from typeguard_daemon.channels.hands.recogniser import HandRecogniser, describe_recording, with_their_keys
from typeguard_daemon.channels.hands.recording import read_hands
from typeguard_daemon.channels.hands.tracking.from_video import track_video
from typeguard_daemon.channels.hands.verifier import Gallery
from typeguard_daemon.channels.hands.windows import HOP_S
from typeguard_daemon.channels.keys.recording import KEY_CODE
from typeguard_models.evaluation.hands_data import read_typing
from typeguard_models.evaluation.hands_typists import shuffled
from typeguard_models.simulator import days
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.retarget import Body
from typeguard_models.simulator.typist import typist

PEOPLE = range(8)


@pytest.fixture(scope="module")
def recogniser():
    return HandRecogniser()


@pytest.fixture(scope="module")
def lookalikes():
    """People with the same bones and resting posture, each on two days under different cameras."""
    rng, cameras = np.random.default_rng(0), (Camera(fps=30), Camera(25, 62, 580, 30))
    people = [days.with_body_of(typist(0), typist(seed)) for seed in PEOPLE]
    return [[days.sitting(person, 25, camera, rng) for person in people] for camera in cameras]


def live_log_odds(recogniser, template, hands, keys=None):
    rows = describe_recording(hands, recogniser.stylenet, HOP_S, keys)
    return Gallery(template, recogniser.calibration, typing=True).log_odds(rows).max(1)


def test_style_alone_tells_lookalikes_apart_on_another_day_and_view_unless_their_frames_are_shuffled(
    recogniser, lookalikes
):
    def styles(recordings):
        return np.stack([average(describe_recording(hands, recogniser.stylenet))[:, STYLE] for hands in recordings])

    def identified(probes):
        return np.mean(np.square(styles(probes)[:, None] - enrolled).sum((2, 3)).argmin(1) == PEOPLE)

    enrolled, later = styles(hands for hands, _ in lookalikes[0]), [hands for hands, _ in lookalikes[1]]
    assert identified(later) > 0.8
    assert identified(map(shuffled, later)) <= 0.5


def test_compare_ranks_lookalikes_by_style_with_no_keys(recogniser, lookalikes):
    scores = recogniser.score([recogniser.enrol([hands]) for hands, _ in lookalikes[0]], [h for h, _ in lookalikes[1]])
    assert np.mean(scores.argmax(1) == PEOPLE) > 0.8


def test_with_keys_the_owner_passes_on_another_day_in_a_mirror_and_lookalikes_score_lower(recogniser, lookalikes):
    galleries = [Gallery(recogniser.enrol_typing(own), recogniser.calibration, typing=True) for own in lookalikes[0]]
    rows = [describe_recording(days.mirrored(hands), recogniser.stylenet, HOP_S, keys) for hands, keys in lookalikes[1]]
    scores = np.array([[gallery.log_odds(own).max(1).mean() for gallery in galleries] for own in rows])
    assert np.diag(scores).min() > 0
    assert scores.argmax(1).tolist() == list(PEOPLE)


def test_the_finger_for_each_key_is_read_from_the_picture(recogniser):
    take, person = sitting(2, 40), typist(2)
    shares = recogniser.enrol_typing([take.skeletons(np.random.default_rng(0)), take.keys])["fingers"][:, :26, :5]
    known = np.flatnonzero(shares.any((0, 2)))
    truth = (5 * person.hand_for_key + person.finger_for_key)[KEY_CODE["a"] + known]
    assert len(known) > 12
    assert np.mean(np.hstack(shares)[known].argmax(1) == truth) > 0.85


def test_a_template_shows_neither_how_often_keys_were_pressed_nor_the_rare_ones(recogniser):
    take = sitting(2, 8)
    template = recogniser.enrol_typing([take.skeletons(np.random.default_rng(0)), take.keys])
    presses = np.bincount(take.keys.code, minlength=len(KEY_CODE))[KEY_CODE["a"] :][:26]
    totals = template["fingers"].sum(2)
    assert not totals[:, :26][:, presses < 3].any()
    assert np.unique(totals.round(3)).tolist() == [0, 1]
    assert not template["mean"][:, FINGERING].any()


def test_learning_moves_a_known_key_a_step_and_keeps_one_that_was_not_pressed():
    old, new = np.array([[[1.0, 0], [1, 0], [0, 0]]]), np.array([[[0, 1.0], [0, 0], [0, 1]]])
    assert fingering.blend(old, new, 0.1) == pytest.approx(np.array([[[0.9, 0.1], [1, 0], [0, 1]]]))


def test_keys_go_with_the_hands_beside_them_only_if_they_cover_the_same_time():
    first, second, alone = sitting(1, 5), sitting(1, 6, take=1), typing_hands(1, 5, take=2)
    one, other = (take.skeletons(np.random.default_rng(0)) for take in (first, second))
    pairs = with_their_keys([one, first.keys, second.keys, other, alone, typing_keys(1, 500)])
    expected = [(one, first.keys), (other, second.keys), (alone, None)]
    assert [tuple(map(id, pair)) for pair in pairs] == [tuple(map(id, pair)) for pair in expected]


def test_real_typing_passes_in_a_turned_zoomed_and_mirrored_view_and_most_other_bodies_do_not(recogniser, dataset):
    early, later = (read_hands(dataset("hands-typing") / "tablet9" / f"{name}.hands.npz") for name in ("00", "12"))
    template, rng = recogniser.enrol_typing([early.between(0, 60)]), np.random.default_rng(0)
    probes = [later.between(20, 35), *(Body.random(rng).wear(later.between(20, 35)) for _ in range(5))]
    owner, *others = (live_log_odds(recogniser, template, days.mirrored(days.turned(one, 30, 1.2))) for one in probes)
    assert owner.min() > 0
    assert np.median(others) < 0


def test_a_real_typist_passes_in_another_set_up(recogniser, dataset):
    early, later = (read_typing(dataset("hands-typing") / "keyvr" / f"{name}.hands.npz") for name in ("00", "13"))
    assert np.mean(live_log_odds(recogniser, recogniser.enrol_typing(early), *later) > 0) > 0.9


def test_gestures_in_depth_are_told_apart_even_with_a_lost_joint_or_in_another_unit(recogniser, dataset):
    people = [[read_hands(path) for path in sorted((dataset("hands-shrec") / name).iterdir())[:20]] for name in "25"]
    lost = np.where(np.arange(21) == 4, np.nan, 1).astype(np.float32)[:, None]
    for factor in (1, lost, 1000):
        own = [[replace(hands, joints=hands.joints * factor) for hands in clips] for clips in people]
        scores = recogniser.score([recogniser.enrol(clips[:10]) for clips in own], [*own[0][10:], *own[1][10:]])
        assert np.mean(scores.argmax(1) == np.repeat([0, 1], 10)) >= 0.9
        assert np.mean(scores[:10, 1] < 0) >= 0.8


def test_a_few_seconds_of_real_video_enrol_hands_that_still_pass_in_the_next_few(recogniser):
    hands = track_video(needs.data("video/side-1.mp4"))
    template = recogniser.enrol_typing([hands.between(0, 6.5)])
    assert np.mean(live_log_odds(recogniser, template, hands.between(6.5, 13))) > 0
