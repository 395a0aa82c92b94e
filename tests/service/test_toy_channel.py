"""A channel that the product has never heard of: a foot pedal, which knows its owner by how hard they press."""

import re
from dataclasses import dataclass

import numpy as np
import pytest

from tests import needs
from tests.service.rig import Rig
from typeguard_daemon import library
from typeguard_daemon.channels.checkup import Checkup
from typeguard_daemon.channels.interface import Channel
from typeguard_daemon.channels.registry import CHANNELS
from typeguard_daemon.channels.scoring import Evidence, Scorer
from typeguard_daemon.channels.sensing import Sensor
from typeguard_daemon.desktop import system
from typeguard_daemon.diagnosis.doctor import Doctor
from typeguard_daemon.storage.background import in_background

needs.qt()

from tests.gui.conftest import qapp_args  # noqa: E402, F401
from tests.gui.looks import words  # noqa: E402
from typeguard_daemon.gui.window import Window  # noqa: E402


@dataclass(frozen=True)
class Step:
    t: float
    force: float


@dataclass(frozen=True)
class Steps:
    t: np.ndarray
    force: np.ndarray

    @property
    def span_s(self):
        return self.t[0], self.t[-1]

    def shifted(self, by_s):
        return Steps(self.t + by_s, self.force)


class PedalRecogniser:
    model = "pedal-1"

    def enrol(self, recordings):
        return self.fit(np.concatenate([steps.force for steps in recordings]))

    enrol_typing = enrol

    def fit(self, samples):
        return {"force": np.array([samples.mean()])}

    def adapt(self, template, samples):
        return template

    def score(self, templates, probes):
        return np.array([[1 - abs(steps.force.mean() - own["force"][0]) for own in templates] for steps in probes])


class PedalScorer(Scorer):
    def use(self, templates):
        self.forces = np.array([template["force"][0] for template in templates])

    def feed(self, item, context):
        if len(support := 1 - abs(self.forces - item.force)):
            yield Evidence(item.t, "pedal", float(support.max()), int(support.argmax()), np.array([item.force]))

    def reset(self):
        pass


class PedalSensor(Sensor):
    problem, summary = None, "Feeling the pedal."

    def __init__(self, deliver):
        self.deliver, self.open = deliver, False

    def tend(self, need, now):
        self.open = need.enrolled or need.enrolling

    def close(self):
        self.open = False


class PedalCheckup(Checkup):
    def checks(self):
        return {"spring": lambda: "It springs back"}


class Pedal(Channel):
    name, title, recording_type, enough = "pedal", "Foot pedal", Steps, 10

    def readers(self):
        return {".pedal.txt": lambda path: Steps(*np.loadtxt(path))}

    def recogniser(self, *_):
        return PedalRecogniser()

    def items(self, recording):
        return map(Step, recording.t, recording.force, strict=False)

    def recording(self, items):
        return Steps(*np.array([(step.t, step.force) for step in items]).T) if items else None

    def write(self, stem, recording):
        np.savetxt(path := stem.with_suffix(".pedal.txt"), [recording.t, recording.force])
        return path

    def scorer(self, load, peers):
        return PedalScorer()

    def sensor(self, deliver, activity):
        return PedalSensor(deliver)

    def checkup(self, situation):
        return PedalCheckup(situation)


@pytest.fixture
def pedal():
    CHANNELS.append(Pedal())
    yield
    CHANNELS.pop()


def press(rig: Rig, force, times):
    sensor = rig.parts.sensors["pedal"]
    for _ in range(times):
        rig.wait(lambda: not sensor.open or sensor.deliver([Step(system.now(), force)]) or True)


def record(rig: Rig):
    rig.keys_work = False
    rig.start("off").ask("enrol.start")
    rig.ask("enrol.record", prompted=True)
    press(rig, 2.0, 10)
    assert rig.ask("enrol.keep")["total"] == 1


def as_client(rig: Rig, work):
    """The daemon shares this process, and must keep answering meanwhile."""
    result = in_background(work)
    rig.wait(result.done)
    return result.result()


def test_status_doctor_and_the_tray_show_it(pedal, rig, qapp):
    record(rig)
    rig.ask("enrol.commit")
    rig.listen()
    assert re.search(
        r"pedal +live\. Feeling the pedal\.", as_client(rig, lambda: rig.desktop.typeguard("status")).stdout
    )

    findings = as_client(rig, lambda: list(Doctor(rig.desktop.paths, None).findings()))
    passed = {found["check"]: found["detail"] for found in findings if found["result"] == "ok"}
    assert (passed["spring"], passed["channels"]) == ("It springs back", "Pedal can be judged")

    window = Window()
    try:
        window.show()
        rig.wait(lambda: qapp.processEvents() or "Foot pedal Feeling the pedal." in words(window))
    finally:
        window.controls.connection.close()
        window.close()


def test_it_is_enrolled_stored_and_judged_and_it_locks(pedal, rig, tmp_path):
    record(rig)
    (name,) = rig.ask("enrol.export", folder=str(tmp_path / "set"))["files"]
    assert library.load([tmp_path / "set" / name])[0].force.tolist() == [2.0] * 10
    rig.ask("enrol.commit")

    status = rig.start().status
    assert (status["live_channels"], status["model"]) == (["pedal"], "pedal-1")
    assert status["channels"]["pedal"]["summary"] == "Feeling the pedal."
    assert rig.stored().setups[0].sentences[0].force.tolist() == [2.0] * 10
    press(rig, 2.2, 20)
    assert (rig.status["confidence"], rig.saver.calls) == (1, 0)
    press(rig, 6.0, 20)
    rig.wait(lambda: rig.desktop.events("lock"))
    assert rig.desktop.events("lock")[0]["channel"] == "pedal"
