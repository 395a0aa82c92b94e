"""CPU time and peak memory of each command that works on files, on a usual input and on ten times as much.

Linux only. It needs GNU time.
"""

import os
import subprocess
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from benchmarks.daemon import TYPEGUARD
from benchmarks.footage import Webcam, write_jpegs
from benchmarks.measuring import Row
from typeguard_daemon.channels.hands.recording import read_hands, write_hands
from typeguard_daemon.channels.keys.recording import read_keys, write_keys
from typeguard_daemon.engine.counts import Counts
from typeguard_daemon.storage.audit import AuditLog
from typeguard_daemon.storage.audit_entry import Entry
from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.storage.paths import Paths
from typeguard_daemon.usage.file import UsageFile

HEADER = ("Command and usual input", "Usual", "Ten times")


class _Runs:
    """The inputs of one size, made in a folder that is also the commands' home."""

    def __init__(self, data: Path, webcam: Webcam, folder: Path, scale: int) -> None:
        self._data, self._webcam, self._folder, self._scale = data, webcam, folder, scale
        self._paths = Paths.within(folder / "home")
        folder.mkdir()

    def __iter__(self) -> Iterator[tuple[str, str]]:
        folder, scale = self._folder, self._scale
        video = write_jpegs(folder / "typing.avi", self._webcam.typing(scale))
        yield "`track`, 1 s at 100 fps", self._measured("track", video, "-o", folder / "tracked.hands.npz")
        yield "`replay --day`, 1,000 keys", self._measured("replay", "--day", "--json", *self._day_of_keys())
        yield "`replay --day`, 20 s of hands", self._measured("replay", "--day", "--json", *self._day_of_hands())
        for kind, name, pattern, people, each in (
            ("keys", "keys-aalto", "*.keys.csv", 10, 5),
            ("pointer", "pointer-kmt", "*.pointer.csv", 4, 5),
            ("faces", "photos-faces", "*.face.jpg", 2, 2),
            ("hand photographs", "photos-hands", "*.hand.jpg", 2, 1),
        ):
            gallery, probes = self._gallery(name, pattern, people * scale, each)
            title = f"`compare`, {kind} of {people} people against {people * each} probes"
            yield title, self._measured("compare", gallery, probes, "-o", folder / f"{name}.csv")
        yield "`evaluate`, keys of 10 people", self._measured("evaluate", folder / "keys-aalto", "-o", folder / "out")
        self._keep_records()
        yield "`events`, 600 entries", self._measured("events", "--json")
        yield "`report`, 6 days", self._measured("report")
        yield "`report`, merging 100 users", self._measured("report", self._reports(100 * scale))

    def _run(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        """Through GNU time, because a child forked from this process would inherit its peak memory."""
        command = ["time", "--format", "%U %S %M", *TYPEGUARD, *map(str, arguments)]
        env = os.environ | {"TYPEGUARD_HOME": str(self._folder / "home")}
        done = subprocess.run(command, capture_output=True, text=True, env=env)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done

    def _measured(self, *arguments: str | Path) -> str:
        user_s, system_s, kilobytes = map(float, self._run(*arguments).stderr.split()[-3:])
        return f"{user_s + system_s:.1f} s, {kilobytes * 1024 / 1e6:.0f} MB"

    def _day_of_keys(self) -> list[str | Path]:
        keys = read_keys(min((self._data / "keys-klicke").glob("*/*.keys.csv")))
        write_keys(owner := self._folder / "owner.keys.csv", keys[:1000])
        write_keys(later := self._folder / "later.keys.csv", keys[-1000:])
        return ["--owner", owner, *[later] * self._scale]

    def _day_of_hands(self) -> list[str | Path]:
        hands = read_hands(min((self._data / "hands-typing" / "tablet9").glob("*.hands.npz")))
        start_s = hands.span_s[0]
        write_hands(owner := self._folder / "first.hands.npz", hands.between(start_s, start_s + 60))
        write_hands(later := self._folder / "second.hands.npz", hands.between(start_s + 60, start_s + 80))
        return ["--owner", owner, *[later] * self._scale]

    def _gallery(self, name: str, pattern: str, people: int, each: int) -> tuple[Path, Path]:
        gallery, probes = self._folder / name, self._folder / f"{name}-probes"
        everyone = (sorted(person.glob(pattern)) for person in sorted((self._data / name).iterdir()))
        probes.mkdir()
        for number, files in enumerate([files for files in everyone if len(files) >= 2 * each][:people]):
            (gallery / str(number)).mkdir(parents=True)
            for enrolled, probe in zip(files[:each], files[-each:], strict=True):
                (gallery / str(number) / enrolled.name).symlink_to(enrolled.absolute())
                (probes / f"{number}-{probe.name}").symlink_to(probe.absolute())
        return gallery, probes

    def _keep_records(self) -> None:
        """At ten times, both files are about as large as they can get."""
        for _ in range(600 * self._scale):
            AuditLog(self._paths.events).add(Entry.now(Code.LOCK_TYPIST, "The keys did not match", channel="keys"))
        for days in reversed(range(6 * self._scale)):
            UsageFile.add(self._paths.usage, date.today() - timedelta(days), Counts(hours=2, keys=10_000))

    def _reports(self, users: int) -> Path:
        report, own_id = self._run("report", "--json").stdout, UsageFile.read(self._paths.usage).id
        (folder := self._folder / "reports").mkdir()
        for user in range(users):
            (folder / f"{user}.json").write_text(report.replace(own_id, UsageFile().id))
        return folder


def rows(data: Path, webcam: Webcam, folder: Path) -> Iterator[Row]:
    usual, large = (_Runs(data, webcam, folder / f"times-{scale}", scale) for scale in (1, 10))
    return ((name, first, second) for (name, first), (_, second) in zip(usual, large, strict=True))
