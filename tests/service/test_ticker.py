"""Ticks are rare while nobody is there, and any input brings them back within a second."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace

import pytest

from typeguard_daemon.desktop import system
from typeguard_daemon.runtime import ticker
from typeguard_daemon.runtime.policy.state import PolicyState


def seconds_between_ticks(monkeypatch, input_at=None, known=None):
    """Over 70 s, on a clock that moves one second whenever the ticker sleeps."""
    clock = SimpleNamespace(now=0)

    async def sleep():
        clock.now += 1

    async def may_have_input():
        return clock.now == input_at

    async def ticks():
        sensors = SimpleNamespace(delivered_at=0, may_have_input=may_have_input)
        timer, seconds = ticker.Ticker(SimpleNamespace(known=known or PolicyState()), sensors), []
        while (before := clock.now) < 70:
            await timer.wait(SimpleNamespace(wait=sleep, is_set=lambda: False))
            seconds.append(clock.now - before)
        return seconds

    monkeypatch.setattr(system, "now", lambda: clock.now)
    return asyncio.run(ticks())


def test_it_slows_down_after_half_a_minute_with_no_input(monkeypatch):
    assert seconds_between_ticks(monkeypatch) == [1] * 29 + [10] * 5


def test_input_brings_a_tick_at_once(monkeypatch):
    assert seconds_between_ticks(monkeypatch, input_at=42) == [1] * 29 + [10, 3] + [1] * 28


@pytest.mark.parametrize("pending", ["attempt", "overdue", "check", "glance", "prompting"])
def test_it_never_slows_down_while_something_is_pending(monkeypatch, pending):
    assert set(seconds_between_ticks(monkeypatch, known=replace(PolicyState(), **{pending: True}))) == {1}
