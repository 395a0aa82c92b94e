"""What an operating system's folder must offer: one protocol for each of its files.

Coroutines run on the daemon's event loop. Other calls return at once, unless they say that they block. A problem that
the user can act on is raised as a TypeGuardError with a code.
"""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, Protocol, Self

from typeguard_daemon.desktop.pointing import PointerListener
from typeguard_daemon.desktop.presses import Listener, OnEdge
from typeguard_daemon.desktop.screen import ScreenState
from typeguard_daemon.desktop.values import Camera, KeyAccess, OnConnection

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend


class Link(Protocol):
    """The connection to the desktop's services, which the parts of one event loop share. It opens at its first use."""

    async def close(self) -> None: ...
    async def __aenter__(self) -> Self: ...
    async def __aexit__(self, *_: object) -> None: ...


_OwnLink = Any
"""The Link that the same system's `session.connect` gives. Its type differs from system to system."""


class Session(Protocol):
    def connect(self) -> Link: ...
    def display(self) -> str | None:
        """The kind of display, as a word for people. None outside a graphical session."""


class Screen(Protocol):
    confirmed: str | None
    """The locker that last worked."""

    @property
    def lockers(self) -> list[str]: ...
    @property
    def sees_locks(self) -> bool:
        """Whether every lock is noticed. If not, the screen may be locked even while its state is OPEN."""

    async def survey(self, lock_command: tuple[str, ...] = ()) -> None:
        """Finds the usable lockers ahead of time, so that a lock does not wait for it."""

    async def state(self) -> ScreenState:
        """Cheap enough to call every second. LOCKED only while the screen is held."""

    async def lock(self) -> str | None:
        """Tries each locker in turn, and names the one whose lock was confirmed. No locker runs twice at once."""


class Lock(Protocol):
    NO_LOCKER_REMEDY: str

    def screen(self, link: _OwnLink) -> Screen: ...


class Keys(Protocol):
    def open_listener(self, on_edge: OnEdge, evdev: bool) -> Listener: ...
    def hidden(self) -> bool:
        """Whether the system is hiding keys on purpose."""

    def keeps_backlog(self) -> bool:
        """Whether keys that are pressed while this process is stalled are still heard afterwards."""


class Pointer(Protocol):
    def open_listener(self, evdev: bool) -> PointerListener:
        """For every mouse and touchpad."""


class IdleMonitor(Protocol):
    async def active(self) -> bool | None:
        """Whether there was input of any kind in the last two seconds, or None where that cannot be known."""

    async def inhibited(self) -> bool:
        """Whether a program keeps the screen awake, as for a call, a film or a presentation."""


class Idle(Protocol):
    def monitor(self, link: _OwnLink) -> IdleMonitor: ...


class Cameras(Protocol):
    def list_cameras(self) -> list[Camera]:
        """Opens no device, so it lights no lamp and disturbs no call. Colour cameras come first."""

    def named(self, name: str) -> Camera | None:
        """Finds a camera by its `name`, or by any other name that the system has for it."""

    def require_consent(self) -> None:
        """Raises if the system does not let cameras be used, and has it ask the user if it never has."""

    def holding_mode(self, device: int | str, width: int, height: int, fps: float) -> AbstractContextManager[None]:
        """A context in which to open the camera. It selects the nearest mode on systems where OpenCV cannot."""


class Notifier(Protocol):
    async def tell(self, title: str, text: str) -> None: ...
    async def can_ask(self) -> bool:
        """Whether a question would be shown with its choices."""

    async def ask(self, title: str, text: str, choices: Mapping[str, str]) -> str | None:
        """The key of the label that was clicked. Cancelling the call takes the question down."""


class Notifications(Protocol):
    def notifier(self, link: _OwnLink) -> Notifier: ...


class Login(Protocol):
    TELLS_LOGOUT: bool
    """Whether `is_ending` can tell a logout from any other stop."""

    async def identity(self, link: _OwnLink) -> str:
        """The same for every start within one login, and different after a logout or a reboot."""

    async def is_ending(self, link: _OwnLink, began_as: str) -> bool: ...
    async def is_restarting(self, link: _OwnLink) -> bool: ...
    async def start_again(self, link: _OwnLink) -> bool:
        """Has the service manager bring TypeGuard back once this process has exited. False if it will not."""


class Password(Protocol):
    async def ask_password(self, reason: str) -> bool:
        """Whether the owner's or an admin's password was given just now. Cancelling the call takes the prompt down.

        Raises NoPasswordPrompt if none can be shown.
        """


class ServiceManager(Protocol):
    """Every method blocks."""

    path: Path

    def install(self) -> None: ...
    def start(self) -> None:
        """Starts the installed service, or restarts it."""

    def disable(self) -> None:
        """No longer starts it at login, and leaves it running."""

    def uninstall(self) -> None: ...
    def status(self) -> dict[str, Any]:
        """Has `manager`, `installed` and `active`."""


class Autostart(Protocol):
    def manager(self) -> ServiceManager: ...
    def add_login_item(self, name: str, *arguments: str) -> None:
        """Has the desktop run a `typeguard` command at each login."""

    def remove_login_item(self, name: str) -> None: ...


class Watchdog(Protocol):
    def supervised(self) -> bool:
        """Whether a service manager restarts this process."""

    def ready(self) -> None: ...
    def alive(self) -> None:
        """A supervised process that has not called this for a minute is restarted."""


class Connection(Protocol):
    """Blocks. Raises TimeoutError, or ConnectionError if the other end has gone."""

    def send(self, content: bytes) -> None: ...
    def read_line(self, limit: int) -> bytes:
        """The line lacks its newline if the other end hung up."""

    def close(self) -> None: ...


class Endpoint(Protocol):
    def reachable(self) -> bool:
        """False once something has removed its address."""

    def close(self) -> None: ...


class Transport(Protocol):
    def connect(self, path: Path, timeout_s: float) -> Connection:
        """Raises FileNotFoundError or ConnectionRefusedError if nothing listens."""

    async def listen(self, path: Path, serve: OnConnection, limit: int) -> Endpoint:
        """Serves this user and the admin, and nobody else. `limit` is the longest line."""


class Clock(Protocol):
    def now(self) -> float:
        """Seconds on a clock that never jumps and, unlike time.monotonic, keeps going during suspend."""

    def awake(self) -> float:
        """Seconds on a clock that stands still during suspend."""


class PolicyFile(Protocol):
    def path(self) -> Path:
        """No environment variable changes this path, or a user could hide the policy."""

    def require_admins(self) -> None:
        """Raises PolicyNotAdmins if anyone but the admin can change the file, and OSError if that cannot be read."""


class Keyring(Protocol):
    """Every call blocks, and none raises a prompt."""

    BACKEND: str
    """The `keyring` library's class for this system."""

    def would_prompt(self, backend: KeyringBackend) -> bool:
        """False for a keyring that cannot be asked."""

    def folders_by_entry(self, backend: KeyringBackend, service: str) -> dict[str, list[str]]:
        """Every entry of the service, with the folders that are noted on it. Empty if it cannot be listed."""

    def note_folder(self, backend: KeyringBackend, service: str, entry: str, folder: str) -> None: ...


class Files(Protocol):
    def make_private_folder(self, folder: Path) -> None:
        """Makes a folder that only this user and the admin can open. An existing folder is left as it is."""

    def replace(self, draft: Path, path: Path) -> None:
        """This and `remove` may block for a moment, where a program that is reading a file is in the way."""

    def remove(self, path: Path) -> None:
        """Does nothing if there is no such file."""

    def sync_folder(self, folder: Path) -> None:
        """Makes a rename in it survive a power cut."""

    def open_for_writing(self, path: Path) -> bool:
        """Whether any program has the file open to write it. False where the system does not tell."""

    def try_lock(self, descriptor: int) -> bool:
        """Takes an advisory lock on the file until it is closed. False if another process has the lock."""

    def would_take_over(self, folder: Path) -> bool:
        """Whether this process is the admin's, and would make files here that the folder's owner cannot open."""


class Process(Protocol):
    LISTENS_IN_CHILDREN: bool
    """Whether each input listener is a process of its own, so that opening one blocks."""

    def is_admin(self) -> bool:
        """Whether it runs as root or the like."""

    def forbid_core_dumps(self) -> None: ...
    def on_stop(self, callback: Callable[[], None]) -> None:
        """Has the running loop call back when the process is asked to end, and ignores requests to freeze it."""

    def launch(self, command: Sequence[str], errors: IO[bytes] | None = None) -> subprocess.Popen[bytes]:
        """Starts a program that outlives this one."""

    def share_one_heap(self) -> None:
        """Lets each thread reuse the memory that the others have freed. Call it before any thread starts."""

    def release_memory(self) -> None:
        """Gives freed memory back to the system."""

    def discard_typed_ahead(self) -> None:
        """Empties the terminal's input."""


class Permissions(Protocol):
    PER_PROGRAM: bool
    """Whether they are given to each program, so that a command in a terminal cannot test the daemon's."""

    def settings_page(self, sensor: Literal["keys", "camera"]) -> str | None:
        """The URL of the system's settings page on which the user allows that sensor."""

    def key_access(self) -> KeyAccess | None:
        """The step by which TypeGuard can get permission to hear keys, if there is one."""


Folder = tuple[
    Autostart, Cameras, Clock, Files, Idle, Keyring, Keys, Lock, Login, Notifications, Password, Permissions,
    Pointer, PolicyFile, Process, Session, Transport, Watchdog,
]  # fmt: skip
