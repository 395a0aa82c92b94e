"""Requests on the totals of use."""

from typeguard_daemon.runtime.usage_counter import UsageCounter
from typeguard_daemon.service.messages.usage import SaveUsage
from typeguard_daemon.service.server import Caller


class UsageRequests:
    def __init__(self, usage: UsageCounter) -> None:
        self._usage = usage

    async def on_save(self, request: SaveUsage, caller: Caller) -> None:
        self._usage.save()
