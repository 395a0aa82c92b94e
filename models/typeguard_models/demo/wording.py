"""What the demo says, in a terminal and in a log alike."""

from typeguard_daemon.engine.thresholds import KEYS_PER_WORKING_DAY, figures_for
from typeguard_models.demo.story import SENSITIVITY, STRANGER_S, Demo, Stage

CAPTIONS = {
    Stage.ENROLLING: "The owner enrols. TypeGuard learns their hands and key rhythm.",
    Stage.OWNER: "The owner types, and is recognised.",
    Stage.AWAY: "The owner walks away, and leaves the screen unlocked.",
    Stage.STRANGER: "A stranger sits down at the same desk, and types.",
    Stage.LOCKED: "LOCKED. That is not the owner.",
}


def conclusion(demo: Demo) -> list[str]:
    def after(t: float) -> str:
        return f"{t - demo.takeover_s:.1f} s, after {demo.strangers_keys(t)} keys"

    alone_t, real = demo.lock_time_with_keys_alone(), figures_for(SENSITIVITY)
    both = f"locked out in {after(demo.t)}" if demo.stage is Stage.LOCKED else "not locked out"
    alone = (
        f"this one would have typed all {STRANGER_S} s unlocked"
        if alone_t is None
        else f"it would have taken {after(alone_t)}"
    )
    return [
        f"The stranger was {both}. Locks on the owner: {demo.owner_locks}.",
        f"With keys alone, and no camera, {alone}.",
        "",
        "Those two are simulated. On real people, keys alone lock the median stranger",
        f"after {real.keys_to_lock} keys, and {real.locked_percent}% within 500, "
        f"with {real.false_locks_per_day:.2g} false locks per {KEYS_PER_WORKING_DAY:,} keys.",
        "",
        "Next, to protect this computer (docs/install.md):",
        "  typeguard service install && typeguard enroll",
    ]
