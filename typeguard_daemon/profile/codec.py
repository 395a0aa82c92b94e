"""A profile as bytes, before encryption: an npz archive with a JSON outline, in which each array is an index.

Format 2 has two parts. The enrolment is large and seldom changes. What was learnt is small and changes all day.
"""

import io
import json
from dataclasses import is_dataclass, replace
from typing import Any, get_type_hints

import numpy as np

from typeguard_daemon.arrays import Array
from typeguard_daemon.channels.registry import channel_of, named
from typeguard_daemon.channels.scoring import Device
from typeguard_daemon.checks.drawing.strokes import Strokes
from typeguard_daemon.checks.face.template import OwnerFace
from typeguard_daemon.engine.setups import GROWN, Setup, storable
from typeguard_daemon.profile.model import Profile

Node = dict[str, Any]


def encode(profile: Profile) -> bytes:
    """Encodes a whole profile. The enrolment's file holds `encode(profile.as_enrolled())`."""
    return _pack(vars(profile) | {"setups": list(map(_node, storable(profile.setups)))})


def decode(content: bytes, version: int) -> Profile:
    outline = _unpack(content)
    if version == 1:
        outline = _from_format_1(outline)
    drawing = tuple(Strokes(**example) for example in outline["drawing"])
    face = OwnerFace(**outline["face"]) if outline.get("face") else None
    return Profile(outline["models"], tuple(map(_setup, outline["setups"])), outline["enrolment"], drawing, face)


def encode_learnt(profile: Profile) -> bytes | None:
    """None if nothing has been learnt."""
    adapted = [[s.name, s.created, s.adapted] for s in profile.setups if s.sentences and s.adapted]
    added = [_node(setup) for setup in storable(profile.setups) if not setup.sentences]
    outline = {"enrolment": profile.enrolment, "models": profile.models, "adapted": adapted, "setups": added}
    face = profile.face if profile.face and profile.face.added_looks else None
    return _pack(outline | {"face": face}) if adapted or added or face else None


def with_learnt(profile: Profile, content: bytes) -> Profile:
    """The parts are written one after the other, so whatever belongs to another enrolment or model is left out."""
    learnt = _unpack(content)
    if learnt["enrolment"] != profile.enrolment:
        return profile
    if profile.face and learnt.get("face"):
        profile = replace(profile, face=profile.face.taught_as(OwnerFace(**learnt["face"])))

    def current(templates: Any) -> Node:
        return {name: own for name, own in templates.items() if learnt["models"][name] == profile.models.get(name)}

    adapted = {(name, created): current(templates) for name, created, templates in learnt["adapted"]}
    enrolled = [replace(setup, adapted=adapted.get((setup.name, setup.created), {})) for setup in profile.setups]
    added = [
        s if s.is_automatic else replace(s, enrolled=current(s.enrolled), adapted=current(s.adapted))
        for s in map(_setup, learnt["setups"])
    ]
    setups = sorted((s for s in (*enrolled, *added) if s.enrolled or s.is_automatic), key=lambda setup: setup.created)
    return replace(profile, setups=tuple(setups))


def _node(setup: Setup) -> Node:
    # A recording's subclass may carry more in memory, such as how the hands look, which must not be stored.
    sentences = [
        [channel.name, {name: getattr(part, name) for name in get_type_hints(channel.recording_type)}]
        for part in setup.sentences
        if (channel := channel_of(part))
    ]
    return vars(setup) | {"sentences": sentences}


def _setup(node: Node) -> Setup:
    sentences = tuple(named(channel).recording_type(**arrays) for channel, arrays in node["sentences"])
    devices = {channel: Device(**device) for channel, device in node["devices"].items()}
    return replace(Setup(**node), sentences=sentences, devices=devices)


def _from_format_1(outline: Node) -> Node:
    """Format 1 had hands and keys only, one id for both models, and the camera among a set-up's own fields."""
    ids = outline["model"].split("+")
    models = dict(zip(("hands", "keys"), ids if len(ids) == 2 else [outline["model"]] * 2, strict=True))
    for setup in outline["setups"]:
        setup["sentences"] = [["hands" if "joints" in arrays else "keys", arrays] for arrays in setup["sentences"]]
        setup["pieces"] = None if setup["sentences"] else GROWN
        camera, view = setup.pop("camera"), setup.pop("scene")
        setup["devices"] = {"hands": {"name": camera, "view": view}} if camera or view is not None else {}
    return outline | {"models": models}


def _pack(outline: Node) -> bytes:
    arrays: list[Array] = []

    def plain(value: Any) -> Node:
        if is_dataclass(value):
            return vars(value)
        arrays.append(value)
        return {"$array": len(arrays) - 1}

    text = json.dumps(outline, default=plain).encode()
    archive = io.BytesIO()
    np.savez(archive, *arrays, outline=np.frombuffer(text, np.uint8), allow_pickle=False)
    return archive.getvalue()


def _unpack(content: bytes) -> Node:
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        outline: Node = json.loads(
            archive["outline"].tobytes(),
            object_hook=lambda node: archive[f"arr_{node['$array']}"] if "$array" in node else node,
        )
    return outline
