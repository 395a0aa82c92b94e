"""What the user must allow: on Wayland, reading the keyboard's device.

The Debian package has a udev rule for that, which works at once. Any other installation uses the `input` group.
"""

import getpass
import grp
import os
import subprocess
from pathlib import Path

from typeguard_daemon.desktop import installation
from typeguard_daemon.desktop.linux import session
from typeguard_daemon.desktop.values import KeyAccess
from typeguard_daemon.errors import TypeGuardError

PER_PROGRAM = False
_GROUP = "input"
_RULE = Path("/etc/udev/rules.d/70-typeguard.rules")
_EXPLANATION = (
    "This desktop hides keys from background programs. Allowing access needs {}, "
    "and lets every program that you run read the keyboard."
)
# The user's systemd often outlives a logout, and hands its old groups on to the service.
_AFTERWARDS = "Now restart the computer: logging out is often not enough."


def settings_page(sensor: str) -> None:
    return None


def key_access() -> KeyAccess | None:
    if session.display() is not session.Display.WAYLAND:
        return None
    if installation.is_package():
        return KeyAccess(_EXPLANATION.format("an admin's password"), _enable_rule, _AFTERWARDS, {"evdev": True})
    explanation = _EXPLANATION.format("an admin's password and a restart")
    return KeyAccess(explanation, _join_input_group, _AFTERWARDS, {"evdev": True})


def remedy(evdev: bool) -> str:
    """The same step as the wizard's, for a terminal. `evdev` is the setting's present value."""
    setting = "" if evdev else "`typeguard config set evdev true` and "
    if installation.is_package():
        return f"Run {setting}`sudo typeguard-keyboard allow`"
    return f"Run {setting}`sudo usermod -aG input $USER` to join the `input` group, then restart the computer"


def _enable_rule() -> bool:
    if not _RULE.exists():
        _run_as_admin("/usr/sbin/typeguard-keyboard", "allow", or_ask_to="run “typeguard-keyboard allow”")
    return False


def _join_input_group() -> bool:
    or_ask_to = f"add you to the group “{_GROUP}”"
    try:
        group = grp.getgrnam(_GROUP)
    except KeyError as error:
        raise _refusal(or_ask_to) from error
    if group.gr_gid in os.getgroups():
        return False
    if getpass.getuser() not in group.gr_mem:
        _run_as_admin("/usr/sbin/usermod", "--append", "--groups", _GROUP, getpass.getuser(), or_ask_to=or_ask_to)
    return True


def _run_as_admin(*command: str, or_ask_to: str) -> None:
    """The desktop asks for an admin's password."""
    try:
        subprocess.run(["pkexec", *command], check=True, stdin=subprocess.DEVNULL, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise _refusal(or_ask_to) from error


def _refusal(or_ask_to: str) -> TypeGuardError:
    advice = f"Try again, or ask your admin to {or_ask_to}"
    return TypeGuardError("Access to the keyboard was not given", advice, code="key_access_refused")
