"""D-Bus calls that never raise and never hang: a desktop service may be absent, stuck or restarting."""

import asyncio
import contextlib
from dataclasses import dataclass
from typing import Any, Literal, Self

from jeepney import DBusAddress, MatchRule, Message, MessageFlag, MessageType, new_method_call
from jeepney.io.asyncio import DBusConnection, DBusRouter, open_dbus_connection
from jeepney.io.common import RouterClosed

TIMEOUT_S = 3


@dataclass(frozen=True)
class Remote:
    name: str
    path: str
    interface: str


BUS_DAEMON = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
LOGIND = Remote("org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager")
# A systemd user unit belongs to no login session; "auto" finds the user's graphical one.
LOGIND_SESSION = Remote(LOGIND.name, f"{LOGIND.path}/session/auto", "org.freedesktop.login1.Session")


class Bus:
    def __init__(self, kind: Literal["SESSION", "SYSTEM"]) -> None:
        self._kind = kind
        self._link: tuple[DBusConnection, DBusRouter] | None = None
        self._connecting = asyncio.Lock()
        self._subscriptions: list[tuple[MatchRule, asyncio.Queue[Message]]] = []
        self._subscribed = 0

    async def call(
        self, remote: Remote, method: str, signature: str | None = None, *arguments: object, start: bool = False
    ) -> tuple[Any, ...] | None:
        """The reply's body, or None on any failure. `start` lets the bus launch the service."""
        message = _message(remote, method, signature, arguments)
        if not start:
            message.header.flags |= MessageFlag.no_auto_start
        try:
            async with asyncio.timeout(TIMEOUT_S):
                reply = await (await self._router()).send_and_get_reply(message)
        except TimeoutError:
            return None
        except OSError, EOFError, KeyError, ValueError, RuntimeError, RouterClosed:
            await self.close()
            return None
        return tuple(reply.body) if reply.header.message_type is MessageType.method_return else None

    async def get(self, remote: Remote, name: str) -> Any:
        properties = Remote(remote.name, remote.path, "org.freedesktop.DBus.Properties")
        reply = await self.call(properties, "Get", "ss", remote.interface, name)
        return reply[0][1] if reply else None

    async def names(self) -> set[str]:
        reply = await self.call(BUS_DAEMON, "ListNames")
        return set(reply[0]) if reply else set()

    def subscribe(self, remote: Remote, signal: str | None = None) -> asyncio.Queue[Message]:
        """None is every signal of the interface, in order. It lasts from the next call until the bus is lost."""
        queue: asyncio.Queue[Message] = asyncio.Queue(16)
        rule = MatchRule(type="signal", interface=remote.interface, path=remote.path, member=signal)
        self._subscriptions.append((rule, queue))
        return queue

    async def close(self) -> None:
        link, self._link = self._link, None
        while self._subscriptions:
            self._subscriptions.pop()[1].shutdown()
        if link:
            connection, router = link
            with contextlib.suppress(Exception):  # Raises again whatever ended its receiver.
                await router.__aexit__(None, None, None)
            with contextlib.suppress(OSError):
                await connection.close()

    async def _router(self) -> DBusRouter:
        async with self._connecting:
            if self._link is None:
                connection = await open_dbus_connection(self._kind)
                self._link, self._subscribed = (connection, DBusRouter(connection)), 0
            router = self._link[1]
            for rule, queue in self._subscriptions[self._subscribed :]:
                self._subscribed += 1
                router.filter(rule, queue=queue)
                await router.send(_message(BUS_DAEMON, "AddMatch", "s", (rule.serialise(),)))
            return router


def _message(remote: Remote, method: str, signature: str | None, arguments: tuple[object, ...]) -> Message:
    return new_method_call(DBusAddress(remote.path, remote.name, remote.interface), method, signature, arguments)


@dataclass(frozen=True)
class Buses:
    session: Bus
    system: Bus

    @classmethod
    def new(cls) -> Buses:
        return cls(Bus("SESSION"), Bus("SYSTEM"))

    async def close(self) -> None:
        await self.session.close()
        await self.system.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
