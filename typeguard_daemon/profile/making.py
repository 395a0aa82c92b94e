"""Making a profile from recordings, with the weights that the settings choose."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from typeguard_daemon import library
from typeguard_daemon.channels.hands.channel import HANDS
from typeguard_daemon.channels.registry import channel_of, named
from typeguard_daemon.checks.face.kind import FACE
from typeguard_daemon.checks.face.template import OwnerFace
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.engine.setups import Setup
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.profile.model import Profile
from typeguard_daemon.storage.settings import Settings
from typeguard_weights import WEIGHTS

_recognisers = lru_cache(maxsize=2)(Recognisers)


def chosen_recognisers(settings: Settings, channels: Collection[str] = ()) -> tuple[Recognisers, TypeGuardError | None]:
    """The first call is slow. If the user's weights do not load, returns the shipped ones and the problem."""
    if not settings.weights:
        return _recognisers(WEIGHTS), None
    with suppress(TypeGuardError):
        own = _recognisers(Path(settings.weights))
        own.models(channels)
        return own, None
    remedy = "Name a folder that `typeguard train` wrote, or run `typeguard config reset weights`"
    return _recognisers(WEIGHTS), TypeGuardError(
        f"The weights in {settings.weights} cannot be loaded", remedy, code="bad_weights"
    )


def profile_of(setup: Setup, recognisers: Recognisers) -> Profile:
    return Profile(recognisers.models(setup.enrolled), (setup,))


def profile_from_files(
    paths: Sequence[Path], settings: Settings, name: str, camera: str
) -> tuple[Profile, dict[str, TypeGuardError]]:
    """Also says why a channel that was recorded is left out. `camera` sees the hands, or else the face."""
    entries = library.entries(paths)
    photographs = [entry.files[FACE.name] for entry in entries if FACE.name in entry.files]
    parts = (entry.read(kind) for entry in entries for kind in entry.files if kind != FACE.name)
    # An auxiliary channel enrols by itself, and the profile keeps no track of it.
    sentences = tuple(part for part in parts if (own := channel_of(part)) and not own.auxiliary)
    has_hands = any(HANDS.name in entry.files for entry in entries)
    face = _face_from(photographs, (), "" if has_hands else camera) if photographs else None
    if face and not sentences:
        return Profile({}, (), face=face), {}
    recognisers = chosen_recognisers(settings, {channel.name for channel in map(channel_of, sentences) if channel})[0]
    (templates, left_out), files = recognisers.enrol_each(sentences), library.files_of(entries)
    devices = {channel: device for channel in templates if (device := named(channel).device_in(files, camera))}
    profile = profile_of(Setup(name, templates, sentences=sentences, devices=devices), recognisers)
    return replace(profile, face=face), left_out


def face_from_files(paths: Sequence[Path], camera: str) -> Profile:
    """A file that is named as a photograph is one, whether or not its name has `.face`. Any other is a video."""
    folders, named_files = [path for path in paths if path.is_dir()], [path for path in paths if not path.is_dir()]
    videos = [path for path in named_files if path.suffix.lower() not in {".jpg", ".jpeg", ".png"}]
    photographs = [path for path in named_files if path not in videos]
    photographs += [entry.files[FACE.name] for entry in library.entries(folders) if FACE.name in entry.files]
    if not (photographs or videos):
        raise TypeGuardError("No face was given", "Name a video, or files that end in .face.jpg", code="no_face")
    return Profile({}, (), face=_face_from(photographs, videos, camera))


def _face_from(photographs: Sequence[Path], videos: Sequence[Path], camera: str) -> OwnerFace:
    from typeguard_daemon.checks.face.from_files import enrol_files

    return OwnerFace(enrol_files(photographs, videos), camera)
