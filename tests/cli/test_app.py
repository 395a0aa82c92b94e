"""What every command shares: wrong usage, and standard output."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import typeguard


@pytest.mark.parametrize(
    ("words", "cause", "command"),
    [
        ("frobnicate", "No such command", "typeguard"),
        ("track clip.mp4", "--out", "typeguard track"),
        ("thresholds set", "strict", "typeguard thresholds set"),
    ],
)
def test_wrong_usage_gets_one_line(words, cause, command):
    done = typeguard(*words.split())
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert cause in line
    assert line.endswith(f"See `{command} --help`.")


def test_a_bare_group_lists_its_commands():
    assert "\n  calibrate" in typeguard("thresholds").stderr


def complaints_on_writing_to(file, simulated):
    command = [sys.executable, "-m", "typeguard_daemon", "compare", simulated / "keys", simulated / "keys/p0"]
    buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
    return subprocess.run(command, stdout=file, stderr=subprocess.PIPE, env=buffered).stderr.splitlines()


def test_a_reader_that_stops_early_causes_no_complaint(simulated):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert complaints_on_writing_to(pipe, simulated) == []


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no /dev/full")
def test_a_full_disk_gets_one_line(simulated):
    with Path("/dev/full").open("w") as full:
        (line,) = complaints_on_writing_to(full, simulated)
    assert b"free space" in line


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows no such name")
def test_a_name_that_is_not_utf8_goes_out_as_it_came_in(simulated, tmp_path):
    person = shutil.copytree(simulated / "keys/p0", tmp_path / os.fsdecode(b"caf\xe9"))
    strict = {**os.environ, "PYTHONIOENCODING": "utf-8:strict"}  # As in a desktop's locale.
    assert person.name in typeguard("compare", tmp_path, person, env=strict, errors="surrogateescape").stdout
