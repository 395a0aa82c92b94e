import numpy as np
import pytest

from tests.pointer.pointing import BRISK, clicking
from typeguard_daemon.channels.pointer.recording import PointerEvent, read_pointer, write_pointer
from typeguard_daemon.errors import TypeGuardError


def read(tmp_path, text):
    (tmp_path / "a.pointer.csv").write_text(text)
    return read_pointer(tmp_path / "a.pointer.csv")


def test_what_is_written_is_read_back(tmp_path):
    pointer = clicking(BRISK, 3)
    write_pointer(tmp_path / "a.pointer.csv", pointer)
    again = read_pointer(tmp_path / "a.pointer.csv")
    assert again.t_s == pytest.approx(pointer.t_s, abs=1e-4)
    assert np.array_equal(again.code, pointer.code)
    assert np.array_equal(again.xy, pointer.xy)


def test_rows_are_put_in_time_order_and_other_events_are_ignored(tmp_path):
    pointer = read(tmp_path, "T (ms);Event;X;Y\n20;Left Down;-3;4\n;middle_down;;\n10;move;-3,5;4\n20;left_up;-3;4\n")
    assert list(pointer.events()) == [
        PointerEvent(0.01, "move", -3.5, 4),
        PointerEvent(0.02, "left_down", -3, 4),
        PointerEvent(0.02, "left_up", -3, 4),
    ]


def test_a_file_of_other_events_is_an_empty_recording(tmp_path):
    assert list(read(tmp_path, "t_ms,event,x,y\n0,hover,1,2\n").events()) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t_ms,event,x,y\n0,hover,,\n5,move,nan,2\n", "line 3: x is 'nan'"),
        pytest.param(
            "t_ms,event,x,y\n" + "".join(f"{n / 125},move,{n},0\n" for n in range(9)), "look like seconds", id="s"
        ),
        ("t_ms,x,y\n0,1,2\n", "no header with t_ms, event, x, y"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, text, cause):
    with pytest.raises(TypeGuardError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize("cell", ["Left-Down", "left_down.", "\uff4c\uff45\uff46\uff54 down"])
def test_an_event_is_known_however_it_is_typed(tmp_path, cell):
    (path := tmp_path / "a.pointer.csv").write_text(f"t_ms,event,x,y\n0,{cell},1,2\n", encoding="utf-8")
    assert [event.name for event in read_pointer(path).events()] == ["left_down"]
