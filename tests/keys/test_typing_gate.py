import numpy as np
import pytest

from tests.typists import typing_keys
from typeguard_daemon.recognition.keys.typing import TypingGate, typing_only
from typeguard_daemon.recordings.keys import KeyPress, Keys


def pressed(names, gap_s=0.2, hold_s=0.09, start_s=0.0):
    return [KeyPress(name, start_s + at * gap_s, start_s + at * gap_s + hold_s) for at, name in enumerate(names)]


def admitted(presses):
    return [press.key for press in typing_only(Keys.from_presses(presses)).presses()]


@pytest.mark.parametrize("gap_s", [0.07, 0.2, 5.0])
def test_typing_counts_at_any_human_pace(gap_s):
    assert admitted(pressed("bookkeeper", gap_s)) == list("bookkeeper")


def test_nearly_all_prose_counts():
    assert np.mean([len(typing_only(typing_keys(seed, 400))) for seed in range(5)]) > 380


@pytest.mark.parametrize(
    "presses",
    [
        pytest.param([KeyPress("ctrl", -0.1, 0.6), *pressed("acv")], id="shortcuts"),
        pytest.param(pressed(["down", "up", "tab", "page_down"] * 5), id="navigation"),
        pytest.param(pressed("wasd", gap_s=2, hold_s=1.5), id="held keys"),
        pytest.param(pressed("correcthorse", gap_s=0.01, hold_s=0.004), id="password manager"),
    ],
)
def test_what_is_not_typing_is_left_out(presses):
    assert admitted(presses) == []


def test_a_burst_with_human_holds_is_cut_off_after_its_first_keys():
    assert admitted(pressed("abcdefghijklmnop", gap_s=0.02, hold_s=0.05)) == list("abcd")


def test_a_long_deletion_counts_as_a_correction_only():
    assert admitted(pressed(["backspace"] * 30)) == ["backspace"] * 3


def test_a_modifier_whose_release_was_lost_does_not_hide_typing():
    assert admitted([KeyPress("alt", 0, 3600), *pressed("later", start_s=20)]) == list("later")


def test_a_shortcut_does_not_hide_typing_on_an_earlier_clock():
    gate = TypingGate()
    gate.admit(KeyPress("ctrl", 900, 900.3))
    assert all(map(gate.admit, pressed("another")))
