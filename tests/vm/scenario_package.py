"""The Debian package's life under an armed daemon: installed, upgraded and removed."""

import json

from tests.vm.machine import wait_for

OWNERS_DATA = "/home/owner/.local/share/typeguard"


def owner_can_read_a_keyboard(desktop):
    return desktop.run("test -r /dev/input/by-path/platform-i8042-serio-0-event-kbd", check=False).returncode == 0


def is_running(desktop):
    return desktop.succeeds("pgrep -f ^/usr/lib/typeguard/")


def test_installing_starts_nothing_and_shares_no_keys(desktop, typeguard):
    assert not is_running(desktop)
    assert not owner_can_read_a_keyboard(desktop)


def test_the_owner_enrols_with_no_restart(desktop, typeguard, people):
    typeguard("service install")
    typeguard.wait_for("off")
    if desktop.is_wayland:
        desktop.machine.run("typeguard-keyboard allow")
        assert owner_can_read_a_keyboard(desktop)
        typeguard("config set evdev true")
    desktop.put("owner.keys.csv", "\n".join(people.enrolment).encode())
    typeguard("enroll --from owner.keys.csv")
    typeguard.wait_for("protecting")
    typeguard("doctor")


def test_only_the_stranger_is_locked(desktop, typeguard, only_the_stranger_is_locked):
    desktop.open_terminal()
    only_the_stranger_is_locked()
    typeguard.ask(request="answer", choice="someone-else")  # An upgrade waits for the answer.


def test_an_upgrade_locks_nobody_and_loses_nothing(desktop, typeguard):
    def stored():
        return typeguard.ask(request="profile.show"), typeguard.ask(request="settings.list")

    pid = typeguard.wait_until_it_would_lock()["pid"]
    before, logged = stored(), typeguard.events()
    assert before[0]["setups"]

    typeguard.apt("install /home/packages/later.deb")
    typeguard.wait_for("protecting", lambda status: status["pid"] != pid and status["live_channels"] == ["keys"])

    events = typeguard.events()
    assert (stored(), events[: len(logged)]) == (before, logged)
    since = events[len(logged) :]
    assert [event["code"] for event in since if event["event"] in {"stop", "lock", "locked"}] == ["stop.restart"]
    assert [event["cause"] for event in since if event["event"] == "start"] == ["TypeGuard 999 started"]
    assert not desktop.is_locked()


def test_the_upgraded_daemon_locks_only_the_stranger(only_the_stranger_is_locked):
    only_the_stranger_is_locked()


def test_removal_locks_nobody_and_leaves_only_the_owners_data(desktop, typeguard):
    machine = desktop.machine
    machine.run("systemctl --global enable typeguard.service")
    desktop.run("systemd-run --user typeguard tray --background")
    wait_for("the tray", lambda: desktop.succeeds(f"test -e {OWNERS_DATA}/tray.lock"))
    typeguard.wait_until_it_would_lock()
    logged, profile = len(typeguard.events()), machine.run(f"sha256sum {OWNERS_DATA}/profile.enc").stdout

    typeguard.apt("purge typeguard-daemon")

    assert not (desktop.is_locked() or is_running(desktop) or owner_can_read_a_keyboard(desktop))
    assert machine.run("find /etc /usr /var -iname '*typeguard*'").stdout == ""
    assert desktop.run("systemctl --user is-active typeguard", check=False).stdout.strip() == "inactive"
    assert machine.run(f"sha256sum {OWNERS_DATA}/profile.enc").stdout == profile
    events = [json.loads(line) for line in machine.run(f"cat {OWNERS_DATA}/events.jsonl").stdout.splitlines()]
    ends = [event["cause"] for event in events[logged:] if event["event"] in {"stop", "lock"}]
    assert ends == ["TypeGuard was removed"]
