"""Starting at login: a systemd user unit with a desktop entry on Linux, a launchd agent with a bundle on macOS."""

import configparser
import io
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import platformdirs

from typeguard_daemon.desktop import watchdog
from typeguard_daemon.desktop.lockers import SANDBOX_VARIABLE, SESSION_VARIABLES
from typeguard_daemon.desktop.login import UNIT
from typeguard_daemon.errors import TypeGuardError

LABEL = "org.typeguard.daemon"
DESCRIPTION = "Locks the screen when the typist is not the owner"


def own_command() -> list[str]:
    # -P keeps the working folder off the import path.
    return [sys.executable, "-P", "-m", "typeguard_daemon"]


def _own_environment() -> dict[str, str]:
    home = os.environ.get("TYPEGUARD_HOME")
    return {"TYPEGUARD_HOME": str(Path(home).expanduser().absolute())} if home else {}


def _ini(sections: Mapping[str, Mapping[str, object]]) -> str:
    parser = configparser.ConfigParser(interpolation=None)
    parser.optionxform = str  # type: ignore[method-assign, assignment]
    parser.read_dict(sections)
    text = io.StringIO()
    parser.write(text, space_around_delimiters=False)
    return text.getvalue().rstrip() + "\n"


def _quoted(words: Sequence[str], escapes: Mapping[str, str]) -> str:
    if not all(word.isprintable() for word in words):
        raise TypeGuardError("A path holds a control character", "Install TypeGuard under a plainer path")
    return " ".join(f'"{word.translate(str.maketrans(dict(escapes)))}"' for word in words)


def systemd_unit(command: Sequence[str], environment: Mapping[str, str]) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "%": "%%"}
    variables = [f"{name}={value}" for name, value in {SANDBOX_VARIABLE: "1", **environment}.items()]
    return _ini(
        {
            "Unit": {
                "Description": f"TypeGuard: {DESCRIPTION.lower()}",
                "PartOf": "graphical-session.target",
                "After": "graphical-session.target",
                "StartLimitIntervalSec": 0,
            },
            "Service": {
                "Type": "notify",
                "ExecStart": _quoted([*command, "run"], escapes),
                "Environment": _quoted(variables, escapes),
                "Restart": "on-failure",
                "RestartSec": 3,
                "RestartForceExitStatus": "SIGTERM SIGINT SIGHUP SIGPIPE",
                "WatchdogSec": watchdog.TIMEOUT_S,
                "TimeoutStopSec": 30,
                "UMask": "0077",
                "LimitCORE": 0,
                "MemorySwapMax": 0,
                # Only what seccomp gives. In a user unit, the mount options need a user namespace, in which the
                # policy file no longer appears to be root's.
                "NoNewPrivileges": "yes",
                "RestrictAddressFamilies": "AF_UNIX",
                "RestrictNamespaces": "yes",
                "RestrictRealtime": "yes",
                "RestrictSUIDSGID": "yes",
                "LockPersonality": "yes",
                "SystemCallArchitectures": "native",
                "SystemCallFilter": "@system-service",
                "SystemCallErrorNumber": "EPERM",
            },
            "Install": {"WantedBy": "graphical-session.target"},
        }
    )


def desktop_entry(command: Sequence[str]) -> str:
    """Starts the unit on desktops that never reach graphical-session.target."""
    escapes = {"\\": "\\\\\\\\", '"': '\\\\"', "`": "\\\\`", "$": "\\\\$", "%": "%%"}
    entry = {"Type": "Application", "Name": "TypeGuard", "Comment": DESCRIPTION, "Icon": "system-lock-screen"}
    return _ini(
        {"Desktop Entry": entry | {"Exec": _quoted([*command, "service", "start"], escapes), "NoDisplay": "true"}}
    )


def launchd_agent(launcher: str, environment: Mapping[str, str]) -> bytes:
    return plistlib.dumps(
        {
            "Label": LABEL,
            "ProgramArguments": [launcher, "run"],
            "AssociatedBundleIdentifiers": [LABEL],
            "EnvironmentVariables": {watchdog.ALARM_VARIABLE: "1", **environment},
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": 3,
            "LimitLoadToSessionType": "Aqua",
            "ProcessType": "Interactive",
            "Umask": 0o077,
            "HardResourceLimits": {"Core": 0},
        }
    )


def bundle_info() -> bytes:
    return plistlib.dumps(
        {
            "CFBundleIdentifier": LABEL,
            "CFBundleName": "TypeGuard",
            "CFBundleExecutable": "typeguard",
            "CFBundlePackageType": "APPL",
            "LSUIElement": True,
            "NSCameraUsageDescription": "TypeGuard looks at the typing hands. No picture is stored or sent.",
        }
    )


def bundle_launcher(command: Sequence[str]) -> str:
    return f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'


def _run(*command: str, check: bool = True) -> bool:
    if shutil.which(command[0]) is None:
        done = subprocess.CompletedProcess(command, 1, "", "it is not installed")
    else:
        done = subprocess.run(command, capture_output=True, text=True)
    if check and done.returncode:
        cause = f"`{' '.join(command[:3])}` failed ({' '.join(done.stderr.split())})"
        raise TypeGuardError(cause, "Run it in a desktop login, or add `typeguard run` to the desktop's own autostart")
    return not done.returncode


class Systemd:
    def __init__(self) -> None:
        config = platformdirs.user_config_path()
        self.path = config / "systemd" / "user" / UNIT
        self._entry = config / "autostart" / "typeguard.desktop"
        self._link = self.path.parent / "graphical-session.target.wants" / UNIT

    def install(self) -> None:
        _write(self.path, systemd_unit(own_command(), _own_environment()).encode())
        _write(self._entry, desktop_entry(own_command()).encode())
        # What `systemctl enable` would make. Made here, it also works for a user who is not logged in.
        self._link.parent.mkdir(exist_ok=True)
        self._link.unlink(missing_ok=True)
        self._link.symlink_to(self.path)

    def start(self) -> None:
        _run("systemctl", "--user", "daemon-reload")
        if variables := [name for name in SESSION_VARIABLES if name in os.environ]:
            _run("systemctl", "--user", "import-environment", *variables)
        _run("systemctl", "--user", "restart", UNIT)

    def uninstall(self) -> None:
        for path in (self._link, self._entry, self.path):
            path.unlink(missing_ok=True)
        _run("systemctl", "--user", "daemon-reload", check=False)

    def status(self) -> dict[str, Any]:
        active = _run("systemctl", "--user", "is-active", UNIT, check=False)
        return {"manager": "systemd", "installed": self.path.exists() and self._link.exists(), "active": active}


class Launchd:
    def __init__(self) -> None:
        self.path = Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"
        self._bundle = Path.home() / "Applications" / "TypeGuard.app"
        self._domain = f"gui/{os.getuid()}"

    def install(self) -> None:
        launcher = self._bundle / "Contents" / "MacOS" / "typeguard"
        _write(self._bundle / "Contents" / "Info.plist", bundle_info())
        _write(launcher, bundle_launcher(own_command()).encode())
        launcher.chmod(0o755)
        _write(self.path, launchd_agent(str(launcher), _own_environment()))

    def start(self) -> None:
        if not self.status()["active"]:
            _run("launchctl", "bootstrap", self._domain, str(self.path))
        _run("launchctl", "kickstart", f"{self._domain}/{LABEL}")

    def uninstall(self) -> None:
        _run("launchctl", "bootout", f"{self._domain}/{LABEL}", check=False)
        self.path.unlink(missing_ok=True)
        if self._bundle.exists():
            shutil.rmtree(self._bundle)

    def status(self) -> dict[str, Any]:
        active = _run("launchctl", "print", f"{self._domain}/{LABEL}", check=False)
        return {"manager": "launchd", "installed": self.path.exists(), "active": active}


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def manager() -> Systemd | Launchd:
    return Launchd() if sys.platform == "darwin" else Systemd()
