"""Files of every format version must open in every later release."""

import shutil
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from tests.fixtures.stored import FIXTURES, install_profile
from typeguard_daemon.channels.hands.recording import read_hands
from typeguard_daemon.channels.keys.recording import read_keys
from typeguard_daemon.checks.drawing.motion import read_motion
from typeguard_daemon.checks.drawing.strokes import read_strokes
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.storage import files
from typeguard_daemon.storage.configuration import Configuration
from typeguard_daemon.storage.saved_state import SavedState
from typeguard_daemon.storage.settings import read_values

PRESSES = [("a", 0, 0.125), ("b", 0.25, 0.375)]


def presses(keys):
    return [(press.key, press.down_s, press.up_s) for press in keys.presses()]


@pytest.fixture
def path(bare_desktop, monkeypatch):
    bare_desktop.start_bus()
    bare_desktop.start_keyring()
    bare_desktop.enter(monkeypatch)
    return bare_desktop.paths.profile


def assert_whole(profile):
    """As the fixtures named `answered` were written."""

    def values(templates):
        return {channel: next(iter(template.values()))[0] for channel, template in templates.items()}

    assert profile.models == {"hands": "hands1-aaaa", "keys": "keys-bbbb"}
    assert [(s.name, values(s.enrolled), values(s.adapted), len(s.sentences)) for s in profile.setups] == [
        ("desk", {"hands": 1, "keys": 1.25}, {"hands": 2, "keys": 2.25}, 2),
        ("vouched", {"hands": 3, "keys": 3.25}, {"hands": 4, "keys": 4.25}, 0),
        ("sofa", {"keys": 5.25}, {}, 1),
    ]
    assert [(device.name, device.view[0, 0]) for device in profile.devices("hands")] == [("usb-cam", 2), ("usb-cam", 1)]
    assert (presses(profile.setups[2].sentences[0]), len(profile.drawing[0])) == (PRESSES, 3)


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_migration_from_format_1_loses_nothing_wherever_it_stops(path, monkeypatch, writes):
    install_profile("answered-format-1.enc", path)
    file, allowed, write = ProfileFile(path), iter(range(writes)), files.write_atomically

    def interrupted(*arguments):
        if next(allowed, None) is None:
            raise TypeGuardError("The power failed", "", code="cannot_write")
        write(*arguments)

    with monkeypatch.context() as disk, suppress(TypeGuardError):
        disk.setattr(files, "write_atomically", interrupted)
        file.save(file.load())
    assert file.is_old_format == (writes < 2)
    assert_whole(ProfileFile(path).load())


def test_a_profile_of_format_2_opens_with_what_it_learnt(path):
    install_profile("answered-format-2.enc", path)
    shutil.copy(FIXTURES / "answered-format-2.learnt", ProfileFile(path).learnt)
    profile = ProfileFile(path).load()
    *setups, mouse = profile.setups
    assert_whole(replace(profile, setups=tuple(setups)))
    assert (mouse.name, mouse.own_model, mouse.enrolled["pointer"]["summary"][0]) == ("mouse", "pointer-cccc", 6)
    assert (profile.face.camera, profile.face.template["looks"][:, 0].tolist()) == ("front-cam", [7, 8])


def test_a_profile_of_format_1_opens(path):
    install_profile("profile-format-1.enc", path)
    profile = ProfileFile(path).load()
    (setup,) = profile.setups
    keys, hands = setup.sentences
    assert (profile.model, setup.name, setup.devices["hands"].name) == ("model-1", "kitchen table", "usb-cam")
    assert (setup.enrolled["keys"]["summary"][0], setup.templates["keys"]["summary"][0]) == (1, 1.5)
    assert (presses(keys), hands.joints.shape) == (PRESSES, (1, 2, 21, 2))
    assert profile.drawing[0].xy.tolist() == [[0, 0], [1, 0], [0, 1]]


def test_a_state_and_a_policy_that_name_a_retired_setting_open():
    stored = {"scorers": "workplace", "sensitivity": "strict"}
    assert Configuration(stored, stored).settings.sensitivity == "strict"


def test_settings_and_state_of_format_1_open():
    values, problems = read_values(FIXTURES / "settings-format-1.toml", {})
    assert (problems, len(values), values["lock_command"]) == ([], 9, ["my locker", "--now"])
    memory = SavedState.read(FIXTURES / "state-format-1.json")
    assert (memory.enrolled, memory.paused_until, memory.settings) == (True, 2e9, {"sensitivity": "strict"})


def test_a_state_that_names_a_retired_setting_opens_whole():
    saved = SavedState.read(FIXTURES / "state-scorers-format-1.json")
    assert (saved.settings, saved.policy) == ({"adapt": False}, {"mode": "watch"})
    assert (saved.armed_in, saved.settings_guarded, saved.trial_until, saved.would_have_locked) == (
        "boot 2",
        True,
        2e9,
        3,
    )


def test_recordings_of_format_1_open():
    assert presses(read_keys(FIXTURES / "format-1.keys.csv")) == PRESSES
    hands = read_hands(FIXTURES / "format-1.hands.npz")
    assert (hands.t.tolist(), hands.joints[1, 0, 20, 1], np.isnan(hands.joints[:, 1]).all()) == ([0, 0.5], 125, True)
    assert read_strokes(FIXTURES / "format-1.strokes.csv").xy.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert read_motion(FIXTURES / "format-1.imu.csv").t.tolist() == [0, 0.25, 0.5]
