from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pointer.pointing import BRISK, CAREFUL, clicking, enrolment
from typeguard_daemon.channels.pointer.channel import HOP_STROKES
from typeguard_daemon.channels.pointer.recogniser import PointerRecogniser
from typeguard_daemon.channels.pointer.recording import EVENT_NAMES, Pointer, PointerEvent
from typeguard_daemon.channels.pointer.scorer import SUPPORT_RANGE, PointerScorer
from typeguard_daemon.channels.pointer.summary import stroke_count, traits
from typeguard_daemon.channels.pointer.template import COMPLETE_STROKES, summary_of
from typeguard_daemon.channels.scoring import Context
from typeguard_daemon.errors import TypeGuardError


@pytest.fixture(scope="module")
def recogniser():
    return PointerRecogniser()


@pytest.fixture(scope="module")
def templates(recogniser):
    return [recogniser.enrol_typing([clicking(hand, 150)]) for hand in (BRISK, CAREFUL)]


@pytest.fixture(scope="module")
def complete(recogniser):
    return enrolment(recogniser, BRISK)


def watch(recogniser, templates, pointer):
    scorer, context = PointerScorer("pointer", lambda: recogniser), Context()
    scorer.use(templates)
    return [evidence for event in pointer.events() for evidence in scorer.feed(event, context)]


def samples(recogniser, pointer):
    return np.array([evidence.sample for evidence in watch(recogniser, [], pointer)])


@pytest.mark.parametrize("rate_hz", [60, 125, 1000])
def test_owners_are_accepted_and_strangers_refused_at_any_sampling_rate(recogniser, templates, rate_hz):
    scores = recogniser.score(templates, [clicking(hand, 30, 1, rate_hz) for hand in (BRISK, CAREFUL)])
    assert (scores >= 0).tolist() == [[True, False], [False, True]]


def test_the_size_and_origin_of_the_screen_and_the_clock_play_no_part(recogniser, templates):
    probe = clicking(BRISK, 20, seed=1)
    moved = replace(probe, t_s=probe.t_s + 1e6, xy=probe.xy * 2.5 - [4000, 77])
    first, second = recogniser.score(templates, [probe, moved])
    assert second == pytest.approx(first, abs=0.05)


def test_a_score_does_not_depend_on_who_else_is_enrolled(recogniser, templates):
    probes = [clicking(BRISK, 20, seed=1)]
    assert recogniser.score(templates[1:], probes)[0, 0] == pytest.approx(recogniser.score(templates, probes)[0, 1])


def test_however_odd_the_use_its_score_cannot_overrule_clear_keys(recogniser, templates):
    assert -3 < recogniser.score(templates[:1], [clicking(CAREFUL, 100, seed=1)]).item() < -2


def test_nothing_found_scores_low_on_either_side(recogniser, templates):
    nothing = Pointer.from_events([])
    assert (recogniser.score(templates, [nothing]) < -10).all()
    assert recogniser.score([recogniser.enrol([nothing])], [clicking(BRISK, 5)]) < -10


PLACES = st.integers(-3, 3) | st.floats(-1e14, 1e14)
EVENTS = st.builds(PointerEvent, st.floats(0, 3), st.sampled_from(EVENT_NAMES + ("move",) * 9), PLACES, PLACES)


@settings(deadline=None, max_examples=60)
@given(st.lists(EVENTS, min_size=5, max_size=60))
def test_any_events_get_a_finite_score(recogniser, templates, events):
    pointer = Pointer.from_events(events)
    assert np.isfinite(recogniser.score([*templates, recogniser.enrol([pointer])], [pointer])).all()


def test_too_little_use_is_refused(recogniser):
    with pytest.raises(TypeGuardError, match="Only 20 pointer strokes"):
        recogniser.enrol_typing([clicking(BRISK, 10)])
    with pytest.raises(TypeGuardError, match="Only 0 pointer strokes"):
        recogniser.fit(np.array([]))


def test_a_set_up_from_live_samples_is_the_one_from_the_recording(recogniser):
    pointer = clicking(BRISK, 1000)
    live, recorded = recogniser.fit(samples(recogniser, pointer)), recogniser.enrol([pointer])
    assert live["enrolled"] == pytest.approx(recorded["enrolled"], rel=1e-3, abs=1e-2)


def test_live_evidence_is_bounded_and_asks_for_glances_at_the_stranger_only(recogniser, complete):
    own, other = (watch(recogniser, [complete], clicking(hand, 400, seed=2)) for hand in (BRISK, CAREFUL))
    assert len(own) == 800 // HOP_STROKES
    assert all(SUPPORT_RANGE[0] <= evidence.support <= SUPPORT_RANGE[1] for evidence in own + other)
    assert not any(evidence.asks_glance for evidence in own)
    assert 5 <= sum(evidence.asks_glance for evidence in other) <= 10


def test_evidence_names_the_set_up_that_matched(recogniser, templates):
    assert watch(recogniser, templates, clicking(CAREFUL, 20, seed=2))[-1].setup == 1


def test_after_a_break_nothing_of_the_previous_person_counts(recogniser, complete):
    stranger = clicking(CAREFUL, 20, seed=3).shifted(200)
    both = Pointer.from_events([*clicking(BRISK, 30, seed=2).events(), *stranger.events()])
    after = [evidence.support for evidence in watch(recogniser, [complete], both) if evidence.t > 200]
    assert after == [evidence.support for evidence in watch(recogniser, [complete], stranger)]


def test_an_enrolment_that_grows_step_by_step_is_the_one_from_all_its_use_at_once(recogniser):
    use = np.tile(samples(recogniser, clicking(BRISK, 300)), (10, 1))
    template = recogniser.fit(use[:50])
    for step in np.split(use[50:], 28):
        template = recogniser.adapt(template, step)
    assert stroke_count(template["enrolled"]) == COMPLETE_STROKES and "blocks" not in template
    for name, whole in recogniser.fit(use).items():
        assert template[name] == pytest.approx(whole, rel=1e-3, abs=1e-2)


def test_learning_takes_small_steps_and_never_leaves_a_complete_enrolment_behind(recogniser):
    complete = recogniser.fit(np.tile(samples(recogniser, clicking(BRISK, 150)), (21, 1)))
    other = samples(recogniser, clicking(CAREFUL, 100, seed=4))
    start, goal = complete["enrolled"], other.sum(0)
    shown = traits(start)[1] < 1

    def share_left(template):
        gaps = [(traits(row)[0] - traits(goal)[0])[shown] for row in (summary_of(template), start)]
        return np.linalg.norm(gaps[0]) / np.linalg.norm(gaps[1])

    template = recogniser.adapt(complete, other)
    assert 0.9 < share_left(template) < 1
    for _ in range(500):
        template = recogniser.adapt(template, other)
    assert 0.3 < share_left(template) < 0.7
    assert np.array_equal(template["enrolled"], start)
