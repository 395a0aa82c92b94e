"""Rule 4: one question is asked in one place, and goes when it is answered or can no longer be."""

import asyncio
import os
import pty

import pytest

from tests import needs
from tests.service.rig import strangers_keys
from tests.service.test_lifecycle import owned  # noqa: F401
from tests.waiting import wait_until
from typeguard_daemon.cli import profile
from typeguard_daemon.desktop import screen
from typeguard_daemon.desktop.linux import notifications, password
from typeguard_daemon.runtime.question import OFFER_S
from typeguard_daemon.service.protocol import ProofNeeded, in_words


class Notifications:
    """A real dunst, and a record of the text and buttons that it was last given."""

    def __init__(self, rig, monkeypatch):
        self._rig, desktop = rig, rig.desktop
        self._choice, self.text, self.buttons = desktop.folder / "choice", None, None
        chooser = desktop.script("chooser", f'grep -f "{self._choice}"')
        (desktop.folder / "dunstrc").write_text(f"[global]\ndmenu = {chooser}\nstack_duplicates = false\n")
        desktop.start_display()
        desktop.spawn(needs.program("dunst"), "-config", desktop.folder / "dunstrc")
        desktop.wait_for_name("org.freedesktop.Notifications")

        async def show(notifier, title, text, choices, real=notifications.Notifier._show):
            shown = await real(notifier, title, text, choices)
            self.text, self.buttons = text, list(choices.values())
            return shown

        monkeypatch.setattr(notifications.Notifier, "_show", show)

    def number(self, count, saying=""):
        def is_so():
            displayed = int(self._rig.desktop.run("dunstctl", "count", "displayed").stdout)
            return displayed == count and saying in (self.text or "")

        self._rig.wait(is_so)
        self._rig.wait(is_so)  # No other was on its way.

    def click(self, label):
        self._choice.write_text(label)
        self._rig.desktop.run("dunstctl", "context")


@pytest.fixture
def shown(rig, monkeypatch):
    return Notifications(rig, monkeypatch)


@pytest.fixture
def asked(rig, shown):
    rig.enrol("keys").start().type(strangers_keys())
    rig.unlock()
    shown.number(1, "did not match")
    return rig


def refuse(rig, request, **arguments):
    with pytest.raises(ProofNeeded):
        rig.ask(request, **arguments)


def test_with_no_notification_server_the_window_asks(rig):
    rig.enrol("keys").start().type(strangers_keys())
    rig.unlock()
    rig.wait(lambda: rig.status["offer"]["needs_window"] and not rig.status["offer"]["notifying"])


def test_a_request_is_left_to_its_client_and_explained_only_if_that_has_gone(rig, shown):
    refuse(rig.enrol("keys").start(), "pause", seconds=60)
    rig.unlock()
    shown.number(0)
    assert rig.status["offer"] is None
    rig.skip(61)
    refuse(rig, "pause", seconds=60)
    rig.caller.connected = False
    rig.unlock()
    shown.number(1, "Someone asked to pause for 1 minute")
    assert (shown.buttons, rig.status["offer"]) == ([], None)


@pytest.mark.parametrize("ending", ["pause", "trial", "enrol.start", "profile.delete", "answer", "time"])
def test_the_question_goes_everywhere_when_it_is_answered_or_can_no_longer_be(asked, shown, ending):
    assert shown.buttons == ["That was me", "Someone else", "Pause for an hour"]
    assert asked.status["offer"]["notifying"] and not asked.status["offer"]["needs_window"]
    arguments = {"pause": {"seconds": 900}, "answer": {"choice": "someone-else"}}.get(ending, {})
    asked.skip(OFFER_S) if ending == "time" else asked.ask(ending, **arguments)
    shown.number(0)
    assert (asked.status["offer"], asked.saver.calls) == (None, 1)


def test_a_late_answer_is_warned_of_the_password_and_confirmed_once(asked, shown):
    assert "password" not in shown.text
    asked.skip(59)
    shown.number(1, "locks the screen first, for your password")
    asked.skip(OFFER_S - 70)
    shown.click("That was me")
    asked.wait(lambda: asked.saver.active)
    asked.skip(30)
    asked.unlock()
    shown.number(1, "choose it again")
    shown.click("That was me")
    asked.wait(lambda: asked.status["offer"] is None)
    shown.number(0)
    assert (len(asked.parts.profiles.profile.setups), asked.saver.calls) == (2, 2)


def test_a_set_up_that_a_restart_would_forget_says_so_until_it_is_saved(rig, monkeypatch, capsys):
    def stored():
        return [setup["stored"] for setup in rig.ask("profile.show")["setups"]]

    # The simulated stranger is locked only after the 150 keys at which a set-up is saved.
    monkeypatch.setattr("typeguard_daemon.channels.keys.recogniser._FEWEST_STORED_KEYS", 350)
    rig.enrol("keys").start().type(strangers_keys())
    rig.unlock()
    rig.ask("answer", choice="me")
    rig.type(strangers_keys(100, take=1))
    assert (stored(), len(rig.stored().setups)) == ([True, False], 1)
    monkeypatch.setattr(profile, "ask_or_apply", lambda request: rig.ask(request.called))
    profile.show()
    assert capsys.readouterr().out.count("a restart would forget it") == 1
    rig.type(strangers_keys(200, take=2))
    assert stored() == [True, True]
    rig.wait(lambda: len(rig.stored().setups) == 2)


def test_a_dismissed_notification_stays_away_and_the_tray_can_still_answer(asked, shown):
    asked.desktop.run("dunstctl", "close")
    asked.wait(lambda: not asked.status["offer"]["notifying"])
    asked.skip(61)
    shown.number(0)
    assert "password" in asked.status["offer"]["warning"] and not asked.status["offer"]["needs_window"]


def test_the_notification_makes_way_for_the_password_prompt(asked, shown, monkeypatch):
    monkeypatch.setattr(screen, "CONFIRM_WITHIN_S", 0.2)
    monkeypatch.setattr(password, "ask_password", lambda _reason: asyncio.Event().wait())
    asked.saver.works = False
    asked.skip(61)
    refuse(asked, "pause", seconds=60)
    shown.number(1, "no lock of the screen was confirmed")
    assert asked.status["proof"]["prompting"] and not asked.status["offer"]["notifying"]


def test_a_fault_offers_only_pauses_and_its_warning_goes_when_it_is_mended(rig, shown):
    rig.desktop.set_policy("max_pause_minutes = 30")
    rig.enrol("hands").start().webcam.unplug()
    rig.type(strangers_keys(200))
    rig.unlock()
    for _ in range(2):
        rig.tick()
        rig.skip(31)
    shown.number(1, "not connected")
    assert shown.buttons == ["Pause for 30 minutes"]
    rig.skip(OFFER_S)
    rig.tick()
    shown.number(1, "Plug it in")
    rig.webcam.plug(2)
    rig.wait(lambda: rig.press_arrow() or rig.state == "protecting")
    rig.tick()
    shown.number(0)


def test_purging_takes_one_password_and_one_confirmation_that_names_the_erasing(owned):  # noqa: F811
    owned.start_daemon()
    tray = owned.spawn(*owned.command, "tray", "--background", env={"QT_QPA_PLATFORM": "offscreen"})
    wait_until(owned.paths.tray_lock.exists, "the tray")
    keyboard, terminal = pty.openpty()
    command = owned.spawn(*owned.command, "service", "uninstall", "--purge", stdin=terminal, stdout=terminal)
    owned.wait_for_lock()
    owned.unlock()
    question = "erase the profile, its key, the settings and the log. Do that now?"
    wait_until(lambda: question in owned.log.read_text(), "the question")
    assert owned.paths.profile.exists()
    os.write(keyboard, b"y\n")
    assert (command.wait(60), tray.wait(60), owned.daemon.wait(60)) == (0, 0, 0)
    assert (len(owned.lockers_started()), list(owned.home.iterdir())) == (1, [])
    os.close(keyboard)
    os.close(terminal)


def test_durations_are_put_as_people_say_them():
    assert [in_words(s) for s in (0.5, 60, 3600, 7200, 15262)] == [
        "1 second",
        "1 minute",
        "60 minutes",
        "2 hours",
        "4 hours 14 minutes",
    ]
