"""Turns live pointer events into evidence. Each device is compared with its own set-up only."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.gaps import LONG_GAP_S
from typeguard_daemon.channels.pointer.channel import HOP_STROKES
from typeguard_daemon.channels.pointer.recording import PointerEvent
from typeguard_daemon.channels.pointer.strokes import Stroke, StrokeCutter
from typeguard_daemon.channels.pointer.summary import stroke_count
from typeguard_daemon.channels.pointer.template import COMPLETE_STROKES, FEWEST_SETUP_STROKES, completeness
from typeguard_daemon.channels.scoring import Context, Evidence, Scorer
from typeguard_daemon.recognition import Template

if TYPE_CHECKING:
    from typeguard_daemon.channels.pointer.recogniser import PointerRecogniser

_WINDOW_HOPS = 24
GLANCE_SUSPICION = 1.5
"""The scorer keeps a CUSUM of its own, and asks for a glance at this value, long before the pointer could lock."""
_NEEDED_LOG_ODDS = (-2.0, 1.0)
"""Below this, use counts against the owner: for the shortest enrolment, and for a complete one.

A short enrolment has seen fewer of the owner's kinds of work, so less is asked of a match with it.
"""
_MORE_FOR_NO_GLANCE = 0.75
"""The CUSUM for glances asks for this much more in log odds, because a needless glance costs the owner nothing."""
_SUPPORT_PER_LOG_ODDS = 0.4
SUPPORT_RANGE = (-0.125, 0.5)
"""The bounds on one piece of evidence. The lower is small, because an owner can point oddly for many minutes."""
_ASK_OF_A_DEVICE_EVERY_S = 600.0


def _support(margin: float) -> float:
    return float(np.clip(margin * _SUPPORT_PER_LOG_ODDS, *SUPPORT_RANGE))


@dataclass
class _Use:
    """The recent use of one device."""

    strokes: list[Stroke] = field(default_factory=list)
    began_t: float = 0.0
    """When the first of `strokes` began."""
    window: deque[Array] = field(default_factory=lambda: deque(maxlen=_WINDOW_HOPS))


class PointerScorer(Scorer):
    """Until a device's enrolment is complete, its evidence has no support: it only enrols and asks for glances.

    An owner can work for an hour in a way that a shorter enrolment has not seen, and would be locked for it.
    """

    def __init__(self, channel: str, load: Callable[[], PointerRecogniser]) -> None:
        self._channel, self._load = channel, load
        self._asked_about: dict[str, float] = {}
        """When each unknown device last caused a glance."""
        self.use(())
        self.reset()

    def use(self, templates: Sequence[Template]) -> None:
        self._templates = templates
        enrolled = np.log1p([stroke_count(template["enrolled"]) for template in templates])
        self._needed = np.interp(enrolled, np.log1p([FEWEST_SETUP_STROKES, COMPLETE_STROKES]), _NEEDED_LOG_ODDS)

    def reset(self) -> None:
        self._cutter, self._device, self._last_t = StrokeCutter(), "", -math.inf
        self._uses: defaultdict[str, _Use] = defaultdict(_Use)
        self._suspicion, self._weighed_t = 0.0, -math.inf

    def feed(self, item: PointerEvent, context: Context) -> Iterable[Evidence]:
        is_after_break, self._last_t = item.t_s - self._last_t > LONG_GAP_S, item.t_s
        if is_after_break:
            self._uses.clear()
        if is_after_break or item.device != self._device:
            self._cutter.reset()
            self._device = item.device
        stroke = self._cutter.feed(item)
        return self._add(stroke, max(item.t_s, context.judged_t), context) if stroke else ()

    def _add(self, stroke: Stroke, t: float, context: Context) -> list[Evidence]:
        began_t, ended_t = self._cutter.span_s(stroke)
        context.note_input(began_t, ended_t)
        use, found = self._uses[self._device], []
        if self._is_unknown_after_gap(t, context):
            self._asked_about[self._device] = t
            found.append(Evidence(t, self._channel, 0.0, weak=True, asks_glance=True))
        if not use.strokes:
            use.began_t = began_t
        use.strokes.append(stroke)
        if len(use.strokes) >= HOP_STROKES:
            sample, use.strokes = self._load().encoder.rows(use.strokes).sum(0), []
            use.window.append(sample)
            gathered = Evidence(
                t, self._channel, 0.0, None, sample, weak=True, device=self._device, began_t=use.began_t
            )
            found.append(self._judged(gathered, use, context))
        return found

    def _judged(self, evidence: Evidence, use: _Use, context: Context) -> Evidence:
        # A set-up or a recording that names no device goes with any.
        names = context.devices.get(self._channel, [""] * len(self._templates))
        own = [index for index, name in enumerate(names) if name == self._device or not (name and self._device)]
        if not own:
            return evidence
        summary = np.sum(use.window, axis=0, keepdims=True)
        log_odds = self._load().calibration.log_odds(summary, [self._templates[index] for index in own])[0]
        margins = log_odds - self._needed[own]
        best = own[int(margins.argmax())]
        support = _support(margins.max()) if completeness(self._templates[best]) == 1 else 0.0
        carried = 0.0 if context.owner_t > self._weighed_t else self._suspicion
        suspicion, self._weighed_t = max(0.0, carried - _support(margins.max() - _MORE_FOR_NO_GLANCE)), evidence.t
        asks_glance = suspicion >= GLANCE_SUSPICION
        self._suspicion = 0.0 if asks_glance else suspicion
        return replace(evidence, support=support, setup=best, asks_glance=asks_glance)

    def _is_unknown_after_gap(self, t: float, context: Context) -> bool:
        """It is false until the owner has been seen with some device, since every device is unknown before then."""
        known = context.owners_devices.get(self._channel, ())
        is_unknown = bool(self._device and known) and self._device not in known
        is_due = t - self._asked_about.get(self._device, -math.inf) >= _ASK_OF_A_DEVICE_EVERY_S
        return is_unknown and is_due and context.resumed_t > max(context.owner_t, context.unlocked_t)
