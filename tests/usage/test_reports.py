"""Merging reports, as admins' tools save them."""

import json
import os
from datetime import date, timedelta

import pytest

from tests.commands import refusal, typeguard
from typeguard_daemon.cli.durations import first_day_of
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.usage import reports
from typeguard_daemon.usage.file import DAYS_KEPT, UsageFile
from typeguard_daemon.usage.reports import merge, own_report, read_reports


def report(user="one", days=(1, 7), keys=1000, **fields):
    first, last = (f"2027-01-{day:02}" for day in days)
    counts = {"hours": keys / 1e4, "keys": keys, "locks": 1, "someone_else": 0}
    whose = {"format": 1, "id": f"of {user}", "host": "laptop", "user": user, "first_day": first, "last_day": last}
    return counts | whose | {"would_lock": {"relaxed": 1, "balanced": 2, "strict": 3}} | fields


def merged(tmp_path, content):
    (tmp_path / "saved.json").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return merge(read_reports([tmp_path]))


def keys_by_user(found):
    return {user: counts.keys for (user, _), counts in found.people.items()}


@pytest.mark.parametrize(
    ("given", "keys", "repeats"),
    [
        ([report(), report()], {"one": 1000}, 1),
        ([report(), report(days=(1, 14), keys=2500)], {"one": 2500}, 1),
        ([report(), report(days=(8, 14), keys=1500)], {"one": 2500}, 0),
        ([report(), report(host="renamed")], {"one": 1000}, 1),
        ([report(), report(id="after enrolling again", days=(7, 8))], {"one": 2000}, 0),
        ([report(), report("two")], {"one": 1000, "two": 1000}, 0),
        ([report(id=None, keys=0, first_day=None, last_day=None)] * 2, {"one": 0}, 1),
    ],
)
def test_no_use_is_counted_twice(tmp_path, given, keys, repeats):
    found = merged(tmp_path, given)
    assert (keys_by_user(found), found.repeats) == (keys, repeats)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("indent", [None, 4])
def test_files_that_powershell_saves_or_joins_give_the_same(tmp_path, encoding, indent):
    texts = [json.dumps(report(user), indent=indent, ensure_ascii=False) + "\n" for user in ("007", "zoë")]
    content = b"".join(text.replace("\n", "\r\n").encode(encoding) for text in texts)
    assert keys_by_user(merged(tmp_path, content)) == {"007": 1000, "zoë": 1000}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\xff\xfe", "is empty"),
        (b"typeguard: command not found", "not valid JSON at line 1"),
        (json.dumps(report()).encode()[:-9], "not valid JSON"),
        (b"[" * 10**5, "not valid JSON"),
        (json.dumps(report("zoë"), ensure_ascii=False).encode("cp1252"), "not UTF-8"),
        (b" " * (10**5 + 1), "larger than"),
        ({"state": "protecting"}, "other than a report"),
        ({"people": [], **report()}, "merged report"),
        (report(keys=-1), "no valid `hours`"),
        (report(hours=float("nan")), "no valid `hours`"),
        (report(format=2), "no valid `format`"),
        (report(would_lock={"strict": 1}), "no valid `would_lock`"),
        (report(would_lock="@{relaxed=1}"), "no valid `would_lock`"),
        ({name: value for name, value in report().items() if name != "keys"}, "has no `keys`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, monkeypatch, content, words):
    monkeypatch.setattr(reports, "MAX_BYTES", 10**5)
    with pytest.raises(TypeGuardError, match=f"saved.json' .*{words}"):
        merged(tmp_path, content)


def test_the_table_shows_names_as_text_and_says_what_it_left_out(tmp_path):
    merged(tmp_path, [report("[red]\x1b[2J\n\u674e"), report(), report()])
    text = typeguard("report", tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout
    assert "[red]\\x1b[2J\\n\\u674e  laptop" in text
    assert "same days: 1." in text and "Too little evidence" in text
    assert "--since goes with" in refusal("report", tmp_path, "--since", "7d")


def test_the_file_keeps_the_last_days_of_use_and_a_report_adds_up_those_asked_for(tmp_path):
    path, today = tmp_path / "usage.json", date.today()
    path.write_text("{damaged")
    for days_ago in (*range(DAYS_KEPT + 5, -1, -1), 0):
        UsageFile.add(path, today - timedelta(days_ago), Counts(keys=10))
    assert own_report(path).keys == (DAYS_KEPT + 1) * 10
    asked = ("today", "2h", "36h", "7d", "1w", str(today - timedelta(2)))
    assert [own_report(path, first_day_of(since)).keys for since in asked] == [20, 20, 30, 80, 80, 40]
