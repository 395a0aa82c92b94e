"""Requests on the totals of use."""

from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.messages.status import Status


class SaveUsage(Request[Status], called="usage.save", polled=True):
    pass
