"""What a SIEM makes of the owner's ordinary use, and of a stranger's."""

import getpass
import socket

import pytest

from tests.service.rig import strangers_keys
from typeguard_daemon.runtime.reporter import CONFIRMED_WITHIN_S
from typeguard_daemon.service.protocol import ProofNeeded


def tick(rig):
    rig._runner.run(rig.parts.lifecycle._tick())


def alarms(rig):
    entries = rig.ask("events")["events"]
    return [(entry["code"], entry["severity"]) for entry in entries if entry["severity"] != "info"]


@pytest.mark.parametrize("confirmed", [True, False])
def test_a_request_to_pause_is_suspect_only_if_the_owner_does_not_confirm_it(rig, confirmed):
    rig.enrol("keys").start()
    with pytest.raises(ProofNeeded):
        rig.ask("pause", seconds=3600)
    rig.skip(10 * CONFIRMED_WITHIN_S)
    tick(rig)
    rig.unlock()
    if confirmed:
        rig.ask("pause", seconds=3590)
    tick(rig)
    assert alarms(rig) == []
    rig.skip(CONFIRMED_WITHIN_S + 1)
    tick(rig)
    tick(rig)
    assert alarms(rig) == ([] if confirmed else [("refused.unconfirmed", "medium")])


def test_a_takeover_names_its_host_user_and_confidence(rig):
    rig.enrol("keys").start().type(strangers_keys())
    rig.unlock()
    rig.ask("answer", choice="someone-else")
    assert alarms(rig) == [("lock.typist", "medium"), ("answer.someone_else", "high")]
    (lock,), (unlock,) = rig.desktop.events("lock"), rig.desktop.events("unlock")
    assert (lock["host"], lock["user"]) == (socket.gethostname(), getpass.getuser())
    assert (lock["confidence"], unlock["confidence"]) == (0, None)
