"""`.pointer.csv` in `compare`, `evaluate`, `replay` and `enroll`."""

import csv

import pytest

from tests.commands import json_lines, typeguard
from tests.pointer.pointing import BRISK, CAREFUL, clicking
from tests.typists import typing_keys
from typeguard_daemon.channels.keys.recording import write_keys
from typeguard_daemon.channels.pointer.recording import write_pointer
from typeguard_daemon.channels.pointer.template import COMPLETE_STROKES
from typeguard_daemon.comparison import compare
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.library import Entry
from typeguard_daemon.profile.making import profile_from_files
from typeguard_daemon.storage.settings import Settings
from typeguard_weights import WEIGHTS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """`people` has two, and `probes` has later use by each, and a file in which nothing happens."""
    root = tmp_path_factory.mktemp("pointer")
    (root / "probes").mkdir()
    for name, hand in {"brisk": BRISK, "careful": CAREFUL}.items():
        (root / "people" / name).mkdir(parents=True)
        write_pointer(root / "people" / name / "0.pointer.csv", clicking(hand, 150, rate_hz=60))
        write_pointer(root / "probes" / f"{name}.pointer.csv", clicking(hand, 400, seed=1, rate_hz=60))
    (root / "probes/idle.pointer.csv").write_text("t_ms,event,x,y\n0,hover,1,2\n")
    write_keys(root / "owner.keys.csv", typing_keys(1, 1500))
    return root


def test_compare_accepts_each_person_for_their_own_use_only(folder):
    rows = list(csv.DictReader(typeguard("compare", folder / "people", folder / "probes").stdout.splitlines()))
    accepted = {(row["probe"], row["person"]) for row in rows if row["accepted"] == "true"}
    assert (len(rows), accepted) == (6, {(f"{name}.pointer.csv", name) for name in ("brisk", "careful")})


def test_evaluate_cuts_long_use_into_pieces(folder):
    (report,) = json_lines("evaluate", folder / "people", "--kind", "pointer", "-o", folder / "report")
    assert (report["kind"], report["identified"]) == ("pointer", 1) and report["probes"] > 10


def test_evaluate_adds_keys_and_pointer_where_each_alone_confuses_two_people(tmp_path):
    for person, (typist, hand) in enumerate([(1, BRISK), (1, CAREFUL), (2, BRISK)]):
        (own := tmp_path / f"people/{person}").mkdir(parents=True)
        for take in range(3):
            write_keys(own / f"{take}.keys.csv", typing_keys(typist, 140, take))
            write_pointer(own / f"{take}.pointer.csv", clicking(hand, 15, take, rate_hz=60))
    (report,) = json_lines("evaluate", tmp_path / "people", "--kind", "keys+pointer", "-o", tmp_path / "report")
    assert (report["kind"], report["probes"], report["identified"]) == ("keys+pointer", 6, 1)


def test_the_pointer_counts_for_less_beside_keys_than_alone(folder):
    files = {"keys": folder / "owner.keys.csv", "pointer": folder / "people/brisk/0.pointer.csv"}
    probes = [Entry("", {kind: files[kind] for kind in kinds}) for kinds in (["keys"], ["pointer"], files)]
    keys, pointer, both = compare({"owner": probes[-1:]}, probes, WEIGHTS).ravel()
    assert pointer > 1 and both == pytest.approx(keys + 0.4 * pointer)


def test_replay_locks_only_the_stranger(folder):
    write_pointer(owner := folder / "hours.pointer.csv", clicking(BRISK, COMPLETE_STROKES // 2, rate_hz=30))
    lines = json_lines("replay", "--owner", owner, folder / "probes")
    locks = {(line["recording"], line["channel"]) for line in lines if line["event"] == "lock"}
    assert locks == {("careful.pointer.csv", "pointer")}


def test_a_replayed_day_enrols_the_pointer_by_itself_and_locks_nobody_meanwhile(folder):
    brisk, careful, idle = sorted((folder / "probes").iterdir())
    day = (brisk, brisk, careful, idle)
    lines = json_lines("replay", "--day", "--gap", 1, "--owner", folder / "owner.keys.csv", *day)
    assert sum(line["recording"] == brisk.name for line in lines) == (2 * 800 - 400) // 8
    assert {(line["event"], line["confidence"]) for line in lines if line["recording"] == careful.name} == {
        ("score", 1)
    }


def test_an_enrolment_from_files_keeps_no_pointer_track(folder):
    profile, _ = profile_from_files([folder / "owner.keys.csv", folder / "people/brisk"], Settings(), "desk", "")
    assert (profile.channels, len(profile.setups[0].sentences)) == ({"keys"}, 1)
    with pytest.raises(TypeGuardError, match="no typing to enrol from"):
        profile_from_files([folder / "people/brisk"], Settings(), "desk", "")
