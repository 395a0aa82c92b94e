"""Desktop notifications, with buttons. They need no tray."""

import asyncio
import html
from collections.abc import Mapping
from contextlib import suppress

from jeepney import HeaderFields, Message

from typeguard_daemon.desktop.linux.bus import Bus, Buses, Remote

_SERVER = Remote("org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications")
_NORMAL, _CRITICAL = 1, 2
_NEWS_LASTS_MS, _UNTIL_CLOSED = 60_000, 0


class Notifier:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._reader: asyncio.Task[None] | None = None
        self._answers: dict[int, asyncio.Future[str | None]] = {}
        """By the id of each question that is on screen."""

    async def tell(self, title: str, text: str) -> None:
        await self._show(title, text, {})

    async def can_ask(self) -> bool:
        abilities = await self._bus.call(_SERVER, "GetCapabilities", start=True)
        return abilities is not None and "actions" in abilities[0]

    async def ask(self, title: str, text: str, choices: Mapping[str, str]) -> str | None:
        if self._reader is None or self._reader.done():
            self._reader = asyncio.create_task(self._read(self._bus.subscribe(_SERVER)))
        showing = asyncio.create_task(self._show(title, text, choices))
        try:
            if (shown := await asyncio.shield(showing)) is None:
                return None
            self._answers[shown] = asyncio.get_running_loop().create_future()
            key = await self._answers[shown]
            return key if key in choices else None
        finally:  # Even a question that is cancelled on its way to the server must be taken down.
            if (shown := await showing) is not None:
                self._answers.pop(shown, None)
                await self._bus.call(_SERVER, "CloseNotification", "u", shown)

    async def _read(self, signals: asyncio.Queue[Message]) -> None:
        """One reader serves every question, or one would swallow the click that was meant for another."""
        with suppress(asyncio.QueueShutDown):
            while signal := await signals.get():
                match signal.header.fields[HeaderFields.member], signal.body:
                    case "ActionInvoked", (shown, key):
                        self._settle(shown, key)
                    case "NotificationClosed", (shown, _):
                        self._settle(shown, None)
        for shown in self._answers:
            self._settle(shown, None)

    def _settle(self, shown: int, key: str | None) -> None:
        if (answer := self._answers.get(shown)) and not answer.done():
            answer.set_result(key)

    async def _show(self, title: str, text: str, choices: Mapping[str, str]) -> int | None:
        abilities = await self._bus.call(_SERVER, "GetCapabilities", start=True)
        if abilities is None:
            return None
        body = html.escape(text, quote=False) if "body-markup" in abilities[0] else text
        actions = [part for choice in choices.items() for part in choice]
        # GNOME hides any but a critical notification after a few seconds, and its buttons with it.
        urgency, lasts_ms = (_CRITICAL, _UNTIL_CLOSED) if choices else (_NORMAL, _NEWS_LASTS_MS)
        content = ("TypeGuard", 0, "system-lock-screen", title, body, actions, {"urgency": ("y", urgency)}, lasts_ms)
        reply = await self._bus.call(_SERVER, "Notify", "susssasa{sv}i", *content)
        return int(reply[0]) if reply else None


def notifier(link: Buses) -> Notifier:
    return Notifier(link.session)
