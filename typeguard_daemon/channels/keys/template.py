"""What is kept of a person's rhythm.

`summary` has a row for each quarter of the enrolment, because people have more than one way of typing, and the mean
of two ways matches neither. These rows never change. `shifted` has the whole enrolment as other keyboards would have
reported it.
"""

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.keys.summary import key_count
from typeguard_daemon.recognition import Template

PARTS = 4
RELEASE_SHIFTS_S = (-0.03, 0.03)
"""One person's holds differ by this much between keyboards."""
_MOST_LEARNT_KEYS = 1000


def template_of(summaries: Array, shifted: Array | None = None) -> Template:
    """From summaries in time order. Without `shifted` rows, no allowance is made for another keyboard."""
    keys = key_count(summaries)
    edges = np.linspace(0, keys.sum(), PARTS + 1, dtype=np.float32)[:, None]
    share_before_edge = np.clip((edges - (keys.cumsum() - keys)) / keys, 0, 1)
    return {
        "summary": np.diff(share_before_edge, axis=0) @ summaries,
        "shifted": np.tile(summaries.sum(0), (len(RELEASE_SHIFTS_S), 1)) if shifted is None else shifted,
    }


def pooled(template: Template) -> Template:
    """With each row an equal share of the whole, so that every row rests on all the keys."""
    return template | {"summary": np.tile(template["summary"].sum(0) / PARTS, (PARTS, 1))}


def as_enrolled(template: Template) -> Template:
    return template | {"summary": template["summary"][:PARTS]}


def learnt_share(template: Template) -> float:
    """From 0, as enrolled, to 1."""
    return float(key_count(template["summary"][PARTS:]).sum()) / _MOST_LEARNT_KEYS


def adapted(template: Template, summary: Array) -> Template:
    """Adds to the one learnt row. That row is scaled down when full, so that it never outweighs a full enrolment."""
    enrolled = template["summary"][:PARTS]
    learnt = template["summary"][PARTS:].sum(0) + summary
    learnt *= min(1, _MOST_LEARNT_KEYS / key_count(learnt))
    return template | {"summary": np.vstack([enrolled, learnt], dtype=np.float32)}
