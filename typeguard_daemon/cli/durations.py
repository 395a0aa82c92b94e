"""Durations and times as people type them."""

import math
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service.protocol import seconds_until_midnight

DAY_S = 86400
_UNIT_S = {"s": 1, "m": 60, "h": 3600, "d": DAY_S, "w": 7 * DAY_S}
_PART = r"(\d{1,9}(?:\.\d+)?)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)\s*"
_LONGEST_PAST_S = 36500 * DAY_S


def seconds_in(duration: str) -> float:
    text = duration.strip().lower()
    if text == "today":
        return seconds_until_midnight()
    seconds = sum(float(count) * _UNIT_S[unit[0]] for count, unit in re.findall(_PART, text))
    if not seconds or not re.fullmatch(f"(?:{_PART})+", text):
        raise TypeGuardError(
            f"{duration[:40]!r} is not a duration", "Write one such as 90s, 30m, 1h30m or today", code="bad_argument"
        )
    return seconds


def past_moment(since: str) -> datetime:
    """An ISO 8601 date or time, which is local unless it names a zone; `today`; or a duration before now."""
    text = since.strip()
    if text.lower() == "today":
        return datetime.combine(date.today(), time()).astimezone()
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.astimezone()
    with suppress(TypeGuardError):
        return datetime.now(UTC) - timedelta(seconds=min(seconds_in(text), _LONGEST_PAST_S))
    remedy = "Write one such as 2027-01-31, 2027-01-31T09:30:00Z, 2h or today"
    raise TypeGuardError(f"{since[:40]!r} is not a time or a duration", remedy, code="bad_argument")


def first_day_of(since: str) -> date:
    """A duration is rounded up to whole days, of which today is one. Weekly reports of `7d` therefore never overlap."""
    with suppress(TypeGuardError):
        days = 1 if since.strip().lower() == "today" else math.ceil(min(seconds_in(since), _LONGEST_PAST_S) / DAY_S)
        return date.today() - timedelta(days=days - 1)
    return past_moment(since).date()
