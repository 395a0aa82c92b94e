"""From a new installation to a locked stranger, and the same after each way in which the daemon can be interrupted."""

import json
import time

import pytest

from tests.vm import keyboard
from tests.vm.desktop import PASSWORD
from tests.vm.machine import wait_for


def test_the_service_is_installed_and_the_owner_enrolled(desktop, typeguard, people):
    typeguard("service install")
    typeguard.wait_for("off")
    desktop.put("owner.keys.csv", "\n".join(people.enrolment).encode())
    enrolled = typeguard("enroll --from owner.keys.csv", check=not desktop.is_wayland)
    if desktop.is_wayland:
        # No key can be heard yet, and nothing may pretend otherwise.
        assert "evdev" in enrolled.stdout + enrolled.stderr
        assert "evdev" in json.dumps(typeguard.wait_for("impaired"))
        assert typeguard("doctor", check=False).returncode == 1


def test_only_the_stranger_is_locked(desktop, typeguard, only_the_stranger_is_locked):
    if desktop.is_wayland:
        desktop.machine.run("typeguard-keyboard allow")
        typeguard("config set evdev true")
    desktop.open_terminal()
    typeguard.wait_for("protecting")
    typeguard("doctor")
    only_the_stranger_is_locked()


def test_the_same_after_a_reboot(desktop, only_the_stranger_is_locked):
    desktop.machine.reboot()
    desktop.log_in()
    desktop.open_terminal()
    only_the_stranger_is_locked()


def test_the_same_after_a_suspend(desktop, only_the_stranger_is_locked):
    desktop.machine.suspend_and_wake()
    desktop.unlock()  # Both desktops lock by themselves before they sleep.
    only_the_stranger_is_locked()


def end_daemon(desktop, typeguard, script):
    pid = typeguard.wait_until_it_would_lock()["pid"]
    desktop.run(script, check=False)  # systemctl fails when its stop is cancelled.
    wait_for("a new daemon", lambda: typeguard.status().get("pid", pid) != pid)


def test_the_same_after_two_stops_in_a_row(desktop, typeguard, only_the_stranger_is_locked):
    end_daemon(desktop, typeguard, "systemctl --user stop typeguard; sleep 1; systemctl --user stop typeguard")
    wait_for("the lock for the fault", desktop.is_locked)
    desktop.unlock()
    only_the_stranger_is_locked()


def test_the_same_after_a_kill(desktop, typeguard, only_the_stranger_is_locked):
    # Faults lock at most once an hour, and the test before has caused that lock.
    end_daemon(desktop, typeguard, "systemctl --user kill --signal=KILL typeguard")
    only_the_stranger_is_locked()


def test_polkit_gives_the_proof_when_no_lock_works(desktop, typeguard):
    if not desktop.is_gnome:
        pytest.skip("only GNOME's lock screen can be turned off during a login")
    typeguard.wait_until_it_would_lock()
    desktop.run("gsettings set org.gnome.desktop.lockdown disable-lock-screen true")
    assert typeguard("pause 10m", check=False).returncode == 4
    assert typeguard.status()["proof"]["needed"]
    wait_for("polkit's prompt", lambda: desktop.succeeds("pgrep polkit-agent-he"))
    time.sleep(10)
    keyboard.press(desktop.machine, *PASSWORD, "ret")
    wait_for("the proof", lambda: not typeguard.status()["proof"]["needed"])
    assert typeguard.ask(request="pause", seconds=600)["state"] == "paused"
    typeguard.ask(request="resume")
    desktop.run("gsettings reset org.gnome.desktop.lockdown disable-lock-screen")
