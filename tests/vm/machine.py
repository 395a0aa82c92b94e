"""The virtual machine: its power, keyboard and screen through qemu's monitor, and commands through its guest agent."""

import base64
import itertools
import json
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

PATIENCE_S = 900
"""Only ends a run that is stuck. Emulation is slow and uneven, so no test depends on how long anything takes."""
SLOW_CLOCK = "tsc_early_khz=250000000 tsc=reliable clocksource=hpet"
"""Tells the kernel that the processor's counter runs at 250 GHz, about a hundred times too fast. The guest keeps time
by another clock until `Machine.slowed_time` switches to that counter."""


def wait_for(what, look, patience_s=PATIENCE_S, every_s=2):
    """Gives the first true value of `look()`. Looking takes the guest's time, so a long wait looks less often."""
    start_s = time.monotonic()
    while not (found := look()):
        waited_s = time.monotonic() - start_s
        assert waited_s < patience_s, f"gave up waiting for {what}"
        time.sleep(max(every_s, min(waited_s / 8, 10)))
    return found


class JsonSocket:
    """The monitor and the agent both take a line of JSON, and repeat its `id` in their answer."""

    def __init__(self, path):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(str(path))
        self._ids, self._turn, self._unread = itertools.count(time.time_ns()), threading.Lock(), b""

    def ask(self, command, arguments=None, timeout_s=PATIENCE_S):
        with self._turn:
            request = {"execute": command, "arguments": arguments or {}, "id": next(self._ids)}
            self._socket.settimeout(timeout_s)
            self._socket.sendall(json.dumps(request).encode() + b"\n")
            answer = next(message for message in self._messages() if message.get("id") == request["id"])
        assert "error" not in answer, answer
        return answer["return"]

    def wait_for_event(self, name):
        next(message for message in self._messages() if message.get("event") == name)

    def _messages(self):
        while True:
            while b"\n" not in self._unread:
                received = self._socket.recv(1 << 16)
                assert received, "qemu has ended"
                self._unread += received
            line, self._unread = self._unread.split(b"\n", 1)
            with suppress(ValueError):  # A reboot can cut a line short.
                yield json.loads(line)


def start_qemu(folder, kernel_options=""):
    """Boots the images that lie beside `folder`. What the guest writes lasts across its reboots, until qemu ends."""
    folder.mkdir(exist_ok=True)
    options = [
        ("-nic", "none"),
        # Emulation needs no rights and works inside another virtual machine, where KVM often does not.
        ("-accel", "tcg"),
        ("-cpu", "Nehalem"),
        ("-m", "4G"),
        ("-kernel", "../kernel"),
        ("-initrd", "../initrd"),
        ("-append", f"root=/dev/vda console=ttyS0 quiet mitigations=off preempt=none {kernel_options}"),
        *(("-drive", f"file=../{disk}.img,format=raw,if=virtio,snapshot=on") for disk in ("system", "home")),
        ("-display", "none"),
        ("-device", "VGA,xres=800,yres=600"),
        ("-serial", "file:console.log"),
        ("-qmp", "unix:monitor.sock,server=on,wait=off"),
        ("-chardev", "socket,id=agent,path=agent.sock,server=on,wait=off"),
        ("-device", "virtio-serial"),
        ("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
    ]
    subprocess.run(["qemu-system-x86_64", "-daemonize", *itertools.chain(*options)], cwd=folder, check=True)


class Machine:
    def __init__(self, folder):
        self.folder = folder
        self._monitor, self._agent = JsonSocket(folder / "monitor.sock"), JsonSocket(folder / "agent.sock")
        self._monitor.ask("qmp_capabilities")
        wait_for("the guest to boot", self._answers)

    def _answers(self):
        with suppress(TimeoutError):
            return self._agent.ask("guest-ping", timeout_s=5) == {}

    def run(self, script, stdin=b"", check=True, patience_s=PATIENCE_S):
        """Runs a shell script as root."""
        request = {"path": "/bin/bash", "arg": ["-c", script], "capture-output": True}
        started = self._agent.ask("guest-exec", request | {"input-data": base64.b64encode(stdin).decode()})

        def ended():
            status = self._agent.ask("guest-exec-status", started)
            return status["exited"] and status

        time.sleep(0.3)  # Enough for most commands, which then need no second look.
        status = wait_for(script, ended, patience_s, every_s=0.5)
        out, err = (base64.b64decode(status.get(f"{name}-data", "")).decode() for name in ("out", "err"))
        done = subprocess.CompletedProcess(script, status.get("exitcode", -1), out, err)
        assert not (check and done.returncode), done
        return done

    def key(self, name, down):
        """Moves a key of the PS/2 keyboard, which the guest's kernel offers through evdev like any other."""
        event = {"type": "key", "data": {"key": {"type": "qcode", "data": name}, "down": down}}
        self._monitor.ask("input-send-event", {"events": [event]})

    def screenshot(self, name):
        self._monitor.ask("screendump", {"filename": str(self.folder / f"{name}.png"), "format": "png"})

    @contextmanager
    def slowed_time(self):
        """Makes the emulated processor seem about as fast as a real one to the guest. Needs `SLOW_CLOCK`."""
        choice = "/sys/devices/system/clocksource/clocksource0/current_clocksource"
        self.run(f"echo tsc > {choice}; grep -x tsc {choice}")
        try:
            yield
        finally:
            self.run(f"echo hpet > {choice}")

    def reboot(self):
        self.run("systemd-run --on-active=2 --timer-property=AccuracySec=1 systemctl reboot")
        self._monitor.wait_for_event("RESET")
        wait_for("the guest to boot", self._answers)

    def suspend_and_wake(self):
        self.run("systemd-run --on-active=2 --timer-property=AccuracySec=1 systemctl suspend")
        self._monitor.wait_for_event("SUSPEND")
        time.sleep(30)
        self._monitor.ask("system_wakeup")
        wait_for("the guest to wake", self._answers)

    def power_off(self):
        self._monitor.ask("quit")
