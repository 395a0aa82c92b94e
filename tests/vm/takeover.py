"""The owner types and then a stranger does, with two real people's keys on the machine's keyboard."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests.vm import keyboard
from tests.vm.machine import wait_for

ENROLLED_KEYS, OWNERS_KEYS, STRANGERS_KEYS = 1500, 120, 1000
CHANGE_OF_SEAT_S = 8


class People:
    """The first two people of a data set that was recorded at one desk. They are not picked to suit the model."""

    def __init__(self, folder):
        owner, stranger = (path.read_text().splitlines() for path in sorted(folder.glob("*/01.keys.csv"))[:2])
        self.enrolment = owner[:ENROLLED_KEYS]
        self.stranger = [stranger[0], *stranger[-STRANGERS_KEYS:]]
        self._header, self._owners_rows = owner[0], iter(owner[ENROLLED_KEYS:])

    def more_of_the_owner(self):
        return [self._header, *(next(self._owners_rows) for _ in range(OWNERS_KEYS))]


def type_until_locked(desktop, lines):
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        typing = pool.submit(keyboard.play, desktop.machine, lines, stop)
        try:
            wait_for("the typing to end", lambda: typing.done() or desktop.is_locked())
        finally:
            stop.set()
        typing.result()


def check_takeover(desktop, typeguard, people):
    desktop.return_to_terminal()
    assert typeguard.wait_until_it_would_lock()["live_channels"] == ["keys"]
    locks, typed = len(typeguard.locks()), desktop.characters_typed()

    type_until_locked(desktop, people.more_of_the_owner())
    time.sleep(CHANGE_OF_SEAT_S)
    # The emulated processor can fall behind, and the state is `impaired` until it has caught up.
    wait_for("the keys to be judged", lambda: typeguard.status()["state"] != "impaired")
    assert (typeguard.status()["state"], len(typeguard.locks())) == ("protecting", locks)
    assert desktop.characters_typed() > typed + OWNERS_KEYS / 2

    type_until_locked(desktop, people.stranger)
    assert desktop.is_locked()
    wait_for("the lock to be confirmed", lambda: len(typeguard.locks()) > locks)
    assert [lock["channel"] for lock in typeguard.locks()[locks:]] == ["keys"]
    assert typeguard.status()["confirmed_locker"] == ("gnome" if desktop.is_gnome else "kde")

    typed = desktop.characters_typed()
    desktop.enter_password("guess")
    time.sleep(10)
    desktop.machine.screenshot("lock-screen")
    assert (typeguard.status()["state"], desktop.characters_typed()) == ("locked", typed)
    desktop.unlock()
    typeguard.wait_for("protecting")
