"""What is kept of a person's use of one pointing device.

`enrolled` is the summary of the enrolment. `drift` is how much each trait wanders for this person, so that a restless
owner is not taken for a stranger. Until the enrolment is complete, `blocks` holds its parts, and new use is added to
it. From then on it never changes, and `recent`, which starts as a copy, follows the owner.
"""

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.pointer.summary import stroke_count, traits
from typeguard_daemon.recognition import Template

FEWEST_SETUP_STROKES, COMPLETE_STROKES = 400, 6000
"""A set-up asks for glances after about 12 minutes of pointing, and may lock after about three hours."""
_BLOCK_STROKES = 100
_USUAL_DRIFT_BLOCKS = 10  # The usual drift counts as much as this many blocks of the person's own.
_ADAPTATION_STROKES = 5000
_LARGEST_ADAPTATION = 0.2


def template_of(rows: Array, usual_drift: Array) -> Template:
    """The summary rows must be in time order, because drift is measured between consecutive blocks of them."""
    whole = rows.sum(0)
    block = (stroke_count(rows).cumsum() - stroke_count(rows)) // _BLOCK_STROKES
    blocks = np.add.reduceat(rows, np.unique(block, return_index=True)[1])
    mean, noise = traits(blocks)
    weight = (usual_drift / (usual_drift + noise)) ** 2  # A block that hardly shows a trait cannot show its drift.
    unexplained = (mean - traits(whole)[0]) ** 2 - noise
    drift = (_USUAL_DRIFT_BLOCKS * usual_drift + (weight * unexplained).sum(0)) / (_USUAL_DRIFT_BLOCKS + weight.sum(0))
    template = {"enrolled": whole, "recent": whole.copy(), "drift": np.maximum(drift, usual_drift / 4)}
    return template | ({"blocks": blocks} if stroke_count(whole) < COMPLETE_STROKES else {})


def completeness(template: Template) -> float:
    """The share of a complete enrolment that it holds, up to 1."""
    return min(1.0, float(stroke_count(template["enrolled"])) / COMPLETE_STROKES)


def summary_of(template: Template) -> Array:
    """The summary that use is compared with. Half of it is always the enrolment, however much is learnt later."""
    return np.asarray((template["enrolled"] + template["recent"]) / 2)


def adapted(template: Template, rows: Array, usual_drift: Array) -> Template:
    if "blocks" in template:
        return template_of(np.vstack([template["blocks"], rows]), usual_drift)
    recent, summary = template["recent"], rows.sum(0)
    share = min(stroke_count(summary) / _ADAPTATION_STROKES, _LARGEST_ADAPTATION)
    return template | {"recent": recent + share * (summary * stroke_count(recent) / stroke_count(summary) - recent)}
