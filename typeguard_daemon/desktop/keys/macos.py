"""Keys on macOS, through pynput."""

from pynput import keyboard

from typeguard_daemon.desktop import macos, system
from typeguard_daemon.desktop.keys import names
from typeguard_daemon.desktop.keys.presses import Edge, OnEdge
from typeguard_daemon.errors import TypeGuardError


class _Tap(keyboard.Listener):  # type: ignore[misc]
    _port = None

    def _create_event_tap(self) -> object:
        self._port = super()._create_event_tap()
        return self._port

    def _run(self) -> None:
        try:
            # pynput first loads the keyboard layout, which it never uses here and macOS keeps to the main thread.
            super(keyboard.Listener, self)._run()
        finally:
            if self._port is not None:  # pynput leaves its tap behind, and this one is closed at every lock.
                macos.quartz().CFMachPortInvalidate(self._port)


class MacListener:
    def __init__(self, on_edge: OnEdge) -> None:
        if not macos.may_listen():  # Without it, pynput's thread would end with no error.
            remedy = "Allow TypeGuard under System Settings, Privacy & Security, Input Monitoring"
            raise TypeGuardError("macOS does not let keys be heard", remedy)
        self._on_edge = on_edge
        # One parameter each: pynput passes `injected` for some keys and not for others.
        self._listener = _Tap(lambda key: self._hear(key, True), lambda key: self._hear(key, False))
        self._listener.start()

    def alive(self) -> bool:
        return bool(self._listener.is_alive())

    def key_is_down(self) -> bool:
        return macos.idle_s(macos.quartz().kCGEventKeyDown) < 0.5

    def close(self) -> None:
        self._listener.stop()

    def _hear(self, key: object, down: bool) -> None:
        t = system.now()
        code = getattr(key, "value", key)  # Special keys wrap their code.
        virtual_key = getattr(code, "vk", None)
        if virtual_key is not None and not getattr(code, "_is_media", False):  # Media keys reuse letters' numbers.
            self._on_edge(Edge(virtual_key, names.from_macos(virtual_key), down, t))
