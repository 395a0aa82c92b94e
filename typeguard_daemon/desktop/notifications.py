"""Desktop notifications, with buttons. They need no tray."""

import asyncio
import html
from collections.abc import Mapping

from typeguard_daemon.desktop import system
from typeguard_daemon.desktop.bus import Bus, Remote

_SERVER = Remote("org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications")
_CRITICAL = {"urgency": ("y", 2)}
# Text reaches AppleScript as arguments, so it is never read as code.
_MAC_TELL = "display notification (item 2 of argv) with title (item 1 of argv)"
_MAC_ASK = "choose from list (rest of rest of argv) with title (item 1 of argv) with prompt (item 2 of argv)"


class Notifier:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._clicks = bus.subscribe(_SERVER, "ActionInvoked")

    async def tell(self, title: str, text: str) -> None:
        if system.display() is system.Display.MACOS:
            await _osascript(_MAC_TELL, title, text)
        else:
            await self._show(title, text, {})

    async def ask(self, title: str, text: str, choices: Mapping[str, str]) -> str | None:
        """The key of the label that was clicked. Waits until it is cancelled, which takes the question down."""
        if system.display() is system.Display.MACOS:
            label = await _osascript(_MAC_ASK, title, text, *choices.values())
            return next((key for key in choices if choices[key] == label), None)
        while not self._clicks.empty():
            self._clicks.get_nowait()
        shown = await self._show(title, text, choices)
        if shown is None:
            return None
        try:
            while True:
                notification, key = (await self._clicks.get()).body
                if notification == shown and key in choices:
                    return str(key)
        finally:
            await self._bus.call(_SERVER, "CloseNotification", "u", shown)

    async def _show(self, title: str, text: str, choices: Mapping[str, str]) -> int | None:
        abilities = await self._bus.call(_SERVER, "GetCapabilities", start=True)
        if abilities is None:
            return None
        body = html.escape(text, quote=False) if "body-markup" in abilities[0] else text
        actions = [part for choice in choices.items() for part in choice]
        content = ("TypeGuard", 0, "system-lock-screen", title, body, actions, _CRITICAL, 0)
        reply = await self._bus.call(_SERVER, "Notify", "susssasa{sv}i", *content)
        return int(reply[0]) if reply else None


async def _osascript(statement: str, *arguments: str) -> str:
    script = ("-e", "on run argv", "-e", statement, "-e", "end run")
    process = await asyncio.create_subprocess_exec(
        "osascript", *script, "--", *arguments, stdout=asyncio.subprocess.PIPE
    )
    try:
        return (await process.communicate())[0].decode().strip()
    finally:
        if process.returncode is None:
            process.kill()
