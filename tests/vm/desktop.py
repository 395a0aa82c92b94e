"""The owner's desktop in the machine: logging in, its lock screen, and a terminal to type into."""

import shlex
import time

from tests.vm import keyboard
from tests.vm.machine import wait_for

PASSWORD = "opensesame"
_GNOME = r"printf '[User]\nSession={}\n' > /var/lib/AccountsService/users/owner; systemctl start gdm"
_KDE = r"""printf '[Last]\nUser=owner\nSession=/usr/share/{}.desktop\n' > /var/lib/sddm/state.conf
rm -f /usr/bin/gnome-keyring-daemon  # It would take KWallet's place.
systemctl --global mask gnome-keyring-daemon.service gnome-keyring-daemon.socket
echo /usr/bin/sddm > /etc/X11/default-display-manager; systemctl start sddm"""
LOGIN_SCREENS = {
    "gnome": _GNOME.format("gnome-wayland"),
    "gnome-xorg": _GNOME.format("gnome-xorg"),
    "kde": _KDE.format("wayland-sessions/plasmawayland"),
    "kde-xorg": _KDE.format("xsessions/plasma"),
}
_AS_OWNER = "setpriv --reuid=owner --regid=owner --init-groups --reset-env"


class Desktop:
    def __init__(self, machine, name):
        self.machine, self.name = machine, name
        self.opened_s = None  # When a password last opened the session.
        self.is_gnome, self.is_wayland = name.startswith("gnome"), not name.endswith("xorg")

    def run(self, script, stdin=b"", check=True):
        """Runs a shell script under the owner's systemd, as their terminal would, with its groups and environment."""
        script = shlex.quote(script.replace("$", "$$"))  # systemd would expand a single one.
        in_session = "env XDG_RUNTIME_DIR=/run/user/1000 systemd-run --user --quiet --pipe --collect"
        return self.machine.run(f"{_AS_OWNER} {in_session} bash -lc {script}", stdin, check)

    def put(self, name, content):
        self.run(f"cat > {name}", content)

    def session(self, name):
        """One of logind's properties of the graphical session."""
        session = "$(loginctl show-user owner --property=Display --value)"
        return self.machine.run(f"loginctl show-session {session} -p {name} --value", check=False).stdout.strip()

    def is_locked(self):
        return self.session("LockedHint") == "yes"

    def succeeds(self, script):
        return self.machine.run(script, check=False).returncode == 0

    def make_keyring(self):
        """Creates the keyring first, since gnome-keyring does not offer one during the login that creates it."""
        create = f"printf {PASSWORD} | gnome-keyring-daemon --unlock"
        made = "until [ -s ~/.local/share/keyrings/login.keyring ]; do sleep 1; done"
        unit = "systemd-run --wait --uid=owner dbus-run-session"
        self.machine.run(f"{unit} sh -c '{create}; {made}'")

    def log_in(self):
        self.machine.run(LOGIN_SCREENS[self.name])
        user, ready = ("Debian-gdm", "Registering session with GDM") if self.is_gnome else ("sddm", "Adding view for")
        wait_for("the login screen", lambda: self.succeeds(f"journalctl -b _UID=$(id -u {user}) -g '{ready}'"))
        self._give_password(lambda: self.session("Class") == "user")
        self.wait_for_session()

    def wait_for_session(self):
        if self.is_gnome:
            wait_for("GNOME", lambda: self.succeeds("journalctl -b -q _UID=1000 -g 'GNOME Shell started'"))
        else:
            wait_for("Plasma", lambda: self.succeeds("pgrep -u owner polkit-kde-auth && ! pgrep ksplashqml"))
        assert self.session("Type") == ("wayland" if self.is_wayland else "x11")

    def enter_password(self, password):
        """Types it on the login or lock screen, after clearing whatever was typed there before."""
        keyboard.press(self.machine, "esc")
        time.sleep(5)
        if self.is_gnome:
            keyboard.press(self.machine, "ret")
            wait_for("the password box", lambda: self.succeeds("pgrep -f '^gdm-session-worker .pam/gdm-password'"))
        else:
            keyboard.press(self.machine, "shift")
        time.sleep(10)
        keyboard.press(self.machine, *["backspace"] * 3, *password, "ret")

    def _give_password(self, accepted):
        """A slow screen loses keys that come before it is ready, so this tries again, as a person would."""
        for _ in range(5):
            self.enter_password(PASSWORD)
            for _ in range(15):
                time.sleep(2)
                if accepted():
                    self.opened_s = time.monotonic()
                    return
        raise AssertionError("the password was not accepted")

    def unlock(self):
        assert self.is_locked()
        self._give_password(lambda: not self.is_locked())

    def open_terminal(self):
        """The terminal writes what is typed to a file, and shows none of it, since drawing is slow."""
        terminal = "gnome-terminal --" if self.is_gnome else "konsole -e"
        self.run(f"rm -f typed; systemd-run --user {terminal} sh -c 'stty -echo -icanon; exec cat > ~/typed'")
        wait_for("the terminal", lambda: self.succeeds("test -e /home/owner/typed"))

        def has_the_keyboard():
            keyboard.press(self.machine, "esc")  # GNOME starts in its overview.
            return self.characters_typed()

        wait_for("the terminal to get the keyboard", has_the_keyboard, every_s=5)

    def return_to_terminal(self):
        """Closes any window that has come in front of the terminal."""
        typed = self.characters_typed()
        keyboard.press(self.machine, "esc")
        time.sleep(15)
        if self.characters_typed() == typed:
            self.machine.key("alt", True)
            keyboard.press(self.machine, "f4")
            self.machine.key("alt", False)

    def characters_typed(self):
        return int(self.machine.run("wc -c < /home/owner/typed").stdout)
