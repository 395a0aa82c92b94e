import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.recordings.test_table import seeded
from typeguard_daemon.recordings.keys import KEY_NAMES, KeyPress, Keys, read_keys, write_keys


@seeded
@given(st.lists(st.tuples(st.sampled_from(KEY_NAMES), st.integers(0, 10**13), st.integers(-50, 5000)), min_size=1))
def test_presses_survive_being_written_and_come_back_in_order(tmp_path, rows):
    presses = [KeyPress(key, down_ms / 1000, (down_ms + hold_ms) / 1000) for key, down_ms, hold_ms in rows]
    write_keys(tmp_path / "a.keys.csv", Keys.from_presses(presses))
    assert list(read_keys(tmp_path / "a.keys.csv").presses()) == sorted(presses, key=lambda press: press.down_s)


@pytest.mark.parametrize(
    ("cell", "key"),
    [
        (" A ", "a"),
        ("Caps Lock", "caps_lock"),
        ("\uff41", "a"),
        ("shift\0", "shift"),
        ('"tab\n"', "tab"),
        ("f13", "other"),
        ("", "other"),
    ],
)
def test_names_are_read_as_people_write_them(tmp_path, cell, key):
    (tmp_path / "a.keys.csv").write_text(f"Up (ms), KEY ,Down ms\n250,{cell},125\n", encoding="utf-8")
    assert list(read_keys(tmp_path / "a.keys.csv").presses()) == [KeyPress(key, 0.125, 0.25)]
