"""A listener that is slow to open, as on Windows."""

import queue
from unittest.mock import Mock

import pytest

from tests.waiting import PATIENCE_S, wait_until
from typeguard_daemon.desktop.keyboard import RETRY_S, SLOW_TO_OPEN_S, Keyboard
from typeguard_daemon.desktop.linux import process
from typeguard_daemon.errors import TypeGuardError


@pytest.fixture
def outcomes(monkeypatch):
    """An opening lasts until its outcome is put here."""
    monkeypatch.setattr(process, "LISTENS_IN_CHILDREN", True)
    return queue.Queue()


@pytest.fixture
def keyboard(outcomes):
    def open_slowly(*_):
        outcome = outcomes.get(timeout=PATIENCE_S)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    return Keyboard(print, open_slowly)


def test_nothing_waits_for_it_and_a_refusal_stands_until_another_try_has_succeeded(keyboard, outcomes):
    keyboard.tend(0, evdev=False)
    assert keyboard.live
    outcomes.put(refusal := TypeGuardError("No hook", "Allow it", code="keys_not_allowed"))
    wait_until(lambda: keyboard.tend(1, evdev=False) or keyboard.problem)
    keyboard.tend(1 + RETRY_S, evdev=False)
    assert (keyboard.live, keyboard.problem) == (False, refusal)
    outcomes.put(Mock(key_is_down=lambda: False))
    wait_until(lambda: keyboard.tend(2 + RETRY_S, evdev=False) or keyboard.live)


def test_one_that_takes_long_does_not_count_as_live_until_it_has_opened(keyboard, outcomes):
    for now in (0, late := SLOW_TO_OPEN_S + 1):
        keyboard.tend(now, evdev=False)
    assert not keyboard.live
    outcomes.put(Mock(key_is_down=lambda: False))
    wait_until(lambda: keyboard.tend(late, evdev=False) or keyboard.live)


def test_one_that_opens_after_the_screen_has_locked_is_closed(keyboard, outcomes):
    keyboard.tend(0, evdev=False)
    keyboard.close()
    outcomes.put(listener := Mock())
    wait_until(lambda: listener.close.called)
    assert not keyboard.live
