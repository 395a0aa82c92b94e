"""Opening the stored profile, and bringing it up to date when its format or a channel's model has changed."""

from contextlib import suppress
from dataclasses import dataclass, replace

from typeguard_daemon.channels.registry import named
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.setups import MAX_SETUPS, Setup
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.file import ProfileFile
from typeguard_daemon.profile.making import chosen_recognisers
from typeguard_daemon.profile.model import Profile
from typeguard_daemon.storage.settings import Settings


@dataclass(frozen=True)
class Opened:
    profile: Profile
    recognisers: Recognisers
    weights_problem: TypeGuardError | None = None
    losses: tuple[TypeGuardError, ...] = ()
    """What could not be carried over, which the owner must be told."""


def open_profile(file: ProfileFile, settings: Settings) -> Opened:
    stored = file.load()
    losses = [file.learnt_problem] if file.learnt_problem else []
    recognisers, weights_problem = chosen_recognisers(settings, stored.channels)
    earlier = None
    if _outdated(stored, recognisers):
        with suppress(TypeGuardError):
            earlier = file.load_rollback()
    current = rebuilt(stored, recognisers, earlier)
    with suppress(TypeGuardError):  # On a full disk it protects from memory, and tries again at the next start.
        if current is not stored or file.is_old_format:
            file.keep_for_rollback(stored)
            file.save(current)
    return Opened(current, recognisers, weights_problem, (*losses, *_losses(stored, current)))


def rebuilt(profile: Profile, recognisers: Recognisers, earlier: Profile | None = None) -> Profile:
    """Refits each channel whose model has changed, or restores it from `earlier` if that copy has the model."""
    # Nothing is kept from which a set-up that enrolled by itself could be rebuilt, so it is learnt again.
    valid = [s for s in profile.setups if not s.is_automatic or s.own_model in recognisers.models(s.devices).values()]
    if len(valid) < len(profile.setups):
        profile = replace(profile, setups=tuple(valid))
    for channel in _outdated(profile, recognisers):
        model = recognisers[channel].model
        if earlier and (earlier.enrolment, earlier.models.get(channel)) == (profile.enrolment, model):
            setups = _restored(profile.setups, earlier.setups, channel)
        else:
            setups = [_fitted_again(setup, channel, recognisers) for setup in profile.setups]
        kept = tuple(setup for setup in setups if setup.enrolled or setup.sentences or setup.is_automatic)
        profile = replace(profile, models={**profile.models, channel: model}, setups=kept)
    if not (profile.channels or profile.face):
        raise TypeGuardError(
            "The profile has too little typing for the new model", "Run `typeguard enroll`", code="profile_outdated"
        )
    return profile


def _outdated(profile: Profile, recognisers: Recognisers) -> list[str]:
    return [name for name, model in recognisers.models(profile.channels).items() if model != profile.models.get(name)]


def _taking(setup: Setup, channel: str, source: Setup) -> Setup:
    """`setup` with that channel's templates as `source` has them, which may be not at all."""
    enrolled, adapted = (
        {name: own for name, own in mine.items() if name != channel} | {n: t for n, t in theirs.items() if n == channel}
        for mine, theirs in ((setup.enrolled, source.enrolled), (setup.adapted, source.adapted))
    )
    return replace(setup, enrolled=enrolled, adapted=adapted)


def _fitted_again(setup: Setup, channel: str, recognisers: Recognisers) -> Setup:
    templates = {}
    if channel in setup.enrolled:
        with suppress(TypeGuardError):  # It has no recordings of this channel, or too few.
            templates = recognisers.enrol([s for s in setup.sentences if isinstance(s, named(channel).recording_type)])
    return _taking(setup, channel, Setup("", templates))


def _restored(setups: tuple[Setup, ...], earlier: tuple[Setup, ...], channel: str) -> list[Setup]:
    before = {(setup.name, setup.created): setup for setup in earlier if not setup.is_automatic}
    kept = [_taking(setup, channel, before.pop((setup.name, setup.created), Setup("", {}))) for setup in setups]
    dropped = [_taking(replace(setup, enrolled={}, adapted={}), channel, setup) for setup in before.values()]
    return [*kept, *dropped][:MAX_SETUPS]


def _losses(stored: Profile, current: Profile) -> list[TypeGuardError]:
    now = {setup.name: set(setup.enrolled) for setup in current.setups}
    lost = {s.name: sorted(set(s.enrolled) - now.get(s.name, set())) for s in stored.setups if not s.is_automatic}
    parts = [f"the {' and '.join(channels)} of {name!r}" for name, channels in lost.items() if channels]
    cause = f"A new model could not carry over these set-ups: {', '.join(parts)}"
    remedy = 'If it locks you out there, answer "That was me", or run `typeguard enroll --add`'
    return [TypeGuardError(cause, remedy, code="setups_lost")] if parts else []
