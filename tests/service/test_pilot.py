"""A pilot from the daemon's input to the merged report."""

import json
from itertools import pairwise

from tests.service.rig import OWNER, strangers_keys
from tests.service.test_commands import reply, typeguard  # noqa: F401
from tests.service.test_events import tick
from tests.typists import typing_keys
from typeguard_daemon.channels.keys.recording import read_keys, write_keys
from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.desktop import system
from typeguard_daemon.engine.events import InputEnded
from typeguard_daemon.engine.replay import Day
from typeguard_daemon.runtime.usage_counter import SAVE_EVERY_S

PEOPLE, OWN_KEYS = 2, 300


async def deliver(rig, keys):
    """Past the listener, which knows the modifiers and so tells shortcuts otherwise than a recording does."""
    rig.parts.daemon.on_input("keys", list(keys.presses()))


def test_the_merged_counts_of_real_typists_are_those_of_replay(rig, typeguard, dataset, tmp_path, monkeypatch):  # noqa: F811
    """Each person types, and then lets the next try their keyboard."""
    typists = [read_keys(file) for file in sorted(dataset("keys-bbmas").glob("*/*.keys.csv"))[: PEOPLE + 1]]
    paths, files = rig.desktop.paths, [tmp_path / f"{name}.keys.csv" for name in ("enrolment", "own", "guest")]
    rig.desktop.set_policy('mode = "watch"')
    expected, folder = {}, tmp_path / "reports"
    folder.mkdir()
    for number, (own, guest) in enumerate(pairwise(typists)):
        for file, keys in zip(files, (own[:1200], own[1200:][:OWN_KEYS], guest[-300:]), strict=True):
            write_keys(file, keys)
        expected[f"person {number}"] = {}
        for level in Sensitivity:
            lines = typeguard("replay", "--day", "--sensitivity", level, "--json", "--owner", *files)[1].splitlines()
            expected[f"person {number}"][level] = sum(json.loads(line)["event"] == "lock" for line in lines)

        reply(typeguard, "enroll", "--from", files[0])
        paths.state.unlink(missing_ok=True)  # So that the start is a login.
        rig.stop_clock()
        rig.start("watching")
        start = system.now()
        for keys in map(read_keys, files[1:]):
            keys = keys.shifted(start - keys.span_s[0])
            rig._runner.run(deliver(rig, keys))
            start = keys.span_s[1] + Day.gap_s
        rig.parts.engine.send(InputEnded())
        rig.ask("usage.save")
        rig.stop()
        saved = reply(typeguard, "report") | {"user": f"person {number}"}
        (folder / f"{number}.json").write_text(json.dumps(saved), encoding="utf-16")

    merged = reply(typeguard, "report", folder, folder / "0.json")
    assert {row["user"]: row["would_lock"] for row in merged["people"]} == expected
    assert merged["would_lock"] == {level: sum(own[level] for own in expected.values()) for level in Sensitivity}
    assert (merged["would_lock"]["relaxed"] > 0, merged["locks"], merged["repeats"]) == (True, 0, 1)


def test_real_locks_and_answers_are_counted_saved_seldom_kept_over_a_restart_and_erased(rig, typeguard):  # noqa: F811
    usage = rig.enrol("keys").start().desktop.paths.usage
    rig.type(strangers_keys())
    rig.unlock()
    rig.ask("answer", choice="someone-else")
    tick(rig)
    assert not usage.exists()
    rig.skip(SAVE_EVERY_S)
    tick(rig)
    first = reply(typeguard, "report")
    assert (first["locks"], first["someone_else"], first["would_lock"]["balanced"]) == (1, 1, 1)
    written = usage.stat().st_ino
    rig.skip(SAVE_EVERY_S)
    tick(rig)
    assert usage.stat().st_ino == written

    rig.desktop.paths.state.unlink()  # Or the restart would count as a kill.
    rig.start().type(typing_keys(OWNER, 90, 1))
    rig.ask("usage.save")
    second, calibrated = reply(typeguard, "report"), reply(typeguard, "thresholds", "calibrate", "--apply")
    assert (second["id"], second["locks"], second["keys"] > first["keys"] + 60) == (first["id"], 1, True)
    assert (calibrated["false_locks"]["balanced"], calibrated["applied"], calibrated["typing_s"] > 0) == (
        0,
        False,
        True,
    )

    rig.type(typing_keys(OWNER, 30, 2))
    rig.prove()
    rig.ask("profile.delete")
    rig.ask("usage.save")
    assert not usage.exists()
