"""TypeGuard in the machine, reached only as its docs describe: by its command and its socket."""

import json
import time

from tests.vm.machine import wait_for

# The command takes many seconds to start under emulation, which is too slow to poll with.
_ASK = """python3 -IS -c 'import socket, sys
link = socket.socket(socket.AF_UNIX)
link.connect("/home/owner/.local/share/typeguard/daemon.sock")
link.sendall(sys.stdin.buffer.read())
print(link.makefile().readline())'"""


class Product:
    def __init__(self, desktop):
        self._desktop = desktop

    def __call__(self, arguments, check=True):
        return self._desktop.run(f"typeguard {arguments}", check=check)

    def apt(self, arguments):
        """Replacing the package's eleven thousand files can take twenty minutes on a busy host."""
        self._desktop.machine.run(f"DEBIAN_FRONTEND=noninteractive apt-get --yes {arguments}", patience_s=3600)

    def ask(self, **request):
        reply = self._desktop.machine.run(_ASK, json.dumps(request).encode() + b"\n", check=False).stdout.strip()
        return json.loads(reply) if reply else {"state": "not running"}

    def status(self):
        return self.ask(request="status")

    def events(self):
        """The audit log, oldest first."""
        return self.ask(request="events", limit=1000)["events"]

    def locks(self):
        """The audit log's confirmed locks, oldest first."""
        return [event for event in self.events() if event["event"] == "lock"]

    def wait_for(self, state, holds=lambda status: True):
        return wait_for(state, lambda: (status := self.status())["state"] == state and holds(status) and status)

    def wait_until_it_would_lock(self):
        """Nothing locks in the minute after an unlock, so typing in it would show nothing."""
        time.sleep(max(0, self._desktop.opened_s + 60 - time.monotonic()))
        return self.wait_for("protecting", lambda status: status["proof"]["needed"])
