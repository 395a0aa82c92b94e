"""The sitting alone, on simulated typing. tests/engine/test_days.py has it inside the engine, on real typing."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tests.typists import sitting, typing_hands
from typeguard_daemon.channels.hands.recording import HandFrame
from typeguard_daemon.channels.hands.sitting.presence import Presence
from typeguard_daemon.channels.hands.sitting.reference import Glimpse
from typeguard_daemon.channels.hands.sitting.sitting import Sitting
from typeguard_daemon.channels.hands.tracking.looks import look_at
from typeguard_daemon.channels.hands.windows import HOP_S, SPAN_S, resample
from typeguard_daemon.channels.scoring import Evidence
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.thresholds import LIMITS
from typeguard_models.evaluation.sitting_pictures import LIGHTS, OTHER_PEOPLE
from typeguard_models.simulator.render import render

LIMIT = LIMITS[Sensitivity.BALANCED]
TURNED = 1.2 * np.exp(0.5j)


@cache
def windows(take):
    hands = typing_hands(1, 12, take)
    return [Glimpse.of(0, one, np.ones(2, bool), []) for one in resample(hands, hands.t[0] + np.arange(20) * HOP_S)]


@cache
def pictures(take):
    filmed = sitting(1, 6, take, fps=2)
    return list(zip(render(filmed), filmed.camera.project(filmed.joints_mm)[0], strict=True))


def owner(take, view=1):
    return [replace(glimpse, hands=glimpse.hands * view) for glimpse in windows(take)]


def larger(take, view=1):
    """Each hand grows by 12% about its wrist."""
    return [replace(one, hands=1.12 * one.hands - 0.12 * one.hands[:, :1]) for one in owner(take, view)]


def seen(take, *changes):
    glimpses = []
    for glimpse, (image, joints) in zip(owner(take), pictures(take), strict=False):
        for change in changes:
            image = change(image, joints)
        glimpses.append(replace(glimpse, look=look_at(image, joints, np.ones((2, 21)))))
    return glimpses


class Desk:
    def __init__(self, keys_judge=False, unlocked_t=0.0):
        self.sitting, self.keys_judge, self.t, self.arrived_t = Sitting(unlocked_t), keys_judge, 0.0, 0.0

    def type(self, glimpses, gap_s=8.0, support=0.0, leaning=0.0, owner_since=None):
        """The suspicion after each window. `owner_since` is seconds after these hands arrive."""
        if gap_s:
            self.arrived_t = self.t + gap_s
            self.t = self.arrived_t + SPAN_S
        levels = []
        for glimpse in glimpses:
            self.t += HOP_S
            since = None if owner_since is None else self.arrived_t + owner_since
            keys = Evidence(self.t, "keys", 0, leaning=leaning, owner_since=since) if self.keys_judge else None
            levels.append(
                self.sitting.judge(replace(glimpse, t=self.t), self.arrived_t, support, self.keys_judge, keys)
            )
        return levels

    def is_locked_by(self, glimpses, **options):
        return any(level and level >= LIMIT for level in self.type(glimpses, **options))


@pytest.mark.parametrize("keys_judge", [False, True])
def test_larger_hands_after_a_gap_are_locked_within_four_windows_and_the_owner_is_not(keys_judge):
    desk = Desk(keys_judge)
    assert desk.type(owner(0)) == [None] * 20
    assert not desk.is_locked_by(owner(1))
    assert desk.is_locked_by(larger(2)[:4])


def test_a_few_keys_by_other_hands_just_after_the_password_do_not_stay_in_the_reference():
    desk = Desk()
    desk.type(larger(0)[:4])
    desk.type(owner(1))
    assert desk.is_locked_by(larger(2)[:4])


def test_hands_that_never_left_are_followed_into_a_new_view():
    desk = Desk()
    desk.type(owner(0))
    assert desk.type(owner(1, TURNED), gap_s=0) == [None] * 20
    assert not desk.is_locked_by(owner(2, TURNED))
    assert desk.is_locked_by(larger(3, TURNED)[:4])


def test_keys_that_are_the_owners_renew_the_reference_in_a_moved_view():
    desk = Desk(keys_judge=True)
    desk.type(owner(0))
    assert not desk.is_locked_by(owner(1, TURNED)[:8])
    assert desk.type(owner(1, TURNED)[8:], gap_s=0, owner_since=0) == [None] * 12
    assert desk.is_locked_by(larger(2, TURNED)[:4])


def test_keys_that_pass_at_once_do_not_cut_short_the_test_after_a_second_gap():
    desk = Desk(keys_judge=True)
    desk.type(owner(0))
    desk.type(owner(1)[:6])
    assert desk.is_locked_by(larger(2)[:4], owner_since=0)


def test_keys_from_before_the_hands_left_renew_nothing():
    desk = Desk(keys_judge=True)
    desk.type(owner(0))
    assert None not in desk.type(owner(1), gap_s=1.5, owner_since=-6)


def test_matching_the_reference_clears_nothing_until_the_enrolment_agrees():
    desk = Desk()
    desk.type(owner(0))
    assert None not in desk.type(owner(1), support=-0.1)
    assert desk.type(owner(2), support=0.5)[-1] is None


def test_a_zoom_that_is_too_slight_to_lock_is_learnt_once_the_enrolment_agrees():
    desk = Desk()
    desk.type(owner(0))
    levels = desk.type(owner(0, 1.092), support=0.5)
    assert 3 < levels[5] < LIMIT
    assert levels[-1] is None


def test_a_good_match_with_the_enrolment_does_not_excuse_other_hands():
    desk = Desk()
    desk.type(owner(0))
    assert desk.type(larger(1), support=0.8)[-1] >= LIMIT


def test_lifting_the_hands_every_second_does_not_start_the_test_again():
    desk = Desk()
    desk.type(owner(0))
    assert [desk.is_locked_by(larger(1)[at : at + 2], gap_s=1.5) for at in (0, 2)] == [False, True]


@pytest.mark.parametrize(("unlocked_t", "gap_s"), [(-math.inf, 8), (0, 300)])
def test_hands_that_nothing_shows_to_be_the_owners_do_not_become_the_reference(unlocked_t, gap_s):
    desk = Desk(unlocked_t=unlocked_t)
    desk.type(larger(0), gap_s=gap_s)
    assert set(desk.type(owner(1))) == {0}


def test_hands_that_passed_a_second_check_are_not_accused_again():
    desk = Desk()
    desk.type(owner(0))
    assert desk.is_locked_by(larger(1)[:4])
    desk.sitting.drop_doubt()
    assert set(desk.type(larger(1)[4:], gap_s=0)) == {0}


@pytest.mark.parametrize("light", LIGHTS)
def test_another_light_locks_nobody(light):
    desk = Desk()
    desk.type(seen(0))
    assert not desk.is_locked_by(seen(1, LIGHTS[light]))


@pytest.mark.parametrize("person", OTHER_PEOPLE)
def test_other_skin_or_sleeves_are_locked_even_after_the_light_has_changed(person):
    desk = Desk()
    desk.type(seen(0))
    desk.type(seen(1, LIGHTS["dimmed"]), gap_s=0)
    assert desk.is_locked_by(seen(2, OTHER_PEOPLE[person], LIGHTS["dimmed"])[:4])


@pytest.mark.parametrize(("leaning", "locks"), [(0, False), (-4, True)])
def test_other_sleeves_lock_beside_keys_only_if_the_keys_doubt_too(leaning, locks):
    desk = Desk(keys_judge=True)
    desk.type(seen(0))
    assert desk.is_locked_by(seen(1, OTHER_PEOPLE["blue sleeves"]), leaning=leaning) == locks


@pytest.mark.parametrize(
    ("away_s", "step", "stays"), [(0.5, 0, True), (1.5, 0, False), (0.03, 500, False), (0.03, 20, True)]
)
def test_hands_have_left_when_they_are_unseen_for_a_second_or_turn_up_far_away(away_s, step, stays):
    frame, presence = next(typing_hands(1, 1).frames()), Presence()
    presence.add(replace(frame, t=0.0))
    presence.add(HandFrame(away_s / 2, frame.joints * np.nan, frame.score * 0))
    presence.add(replace(frame, t=away_s, joints=frame.joints + np.array([0, step])))
    assert presence.since_t == (0 if stays else away_s)
