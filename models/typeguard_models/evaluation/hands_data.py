"""The hand data, public and simulated, split by person."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Literal

import numpy as np

from typeguard_daemon.channels.hands.recording import Hands, read_hands, write_hands
from typeguard_daemon.channels.hands.tracking.tracker import HandTracker
from typeguard_daemon.channels.keys.recording import Keys
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.progress import progress
from typeguard_models.simulator.camera import Camera
from typeguard_models.simulator.film import film
from typeguard_models.simulator.take import Take
from typeguard_models.simulator.typist import typist

type Split = Literal["train", "validation", "test"]
FIRST_SEED: dict[Split, int] = {"train": 900_000, "validation": 950_000, "test": 990_000}

_VALIDATION = {"10", "15", "20", "25", "5"}
_TEST = {"1", "12", "16", "23", "27", "7"}
# The typing recordings name no people, so they are split by recording. The first two are the enrolment.
_TYPING: dict[Split, range] = {"train": range(2, 11), "validation": range(11, 18), "test": range(18, 100)}
KEYVR_SITTINGS = (("00", "07", "27"), ("10", "13", "19"))
"""Recordings of what is probably one typist, in two set-ups."""


def scenes(data_set: Path, *splits: Split) -> list[list[list[Hands]]]:
    """For each site, for each person in `splits`, their recordings in order."""
    sites = defaultdict(list)
    for person in sorted(data_set.iterdir()):
        if ("validation" if person.name in _VALIDATION else "test" if person.name in _TEST else "train") in splits:
            sites[person.name.rpartition("-")[0]].append([read_hands(path) for path in sorted(person.glob("*.npz"))])
    return list(sites.values())


def filmed_scenes(cache: Path, split: Split) -> list[list[list[Hands]]]:
    """Simulated typists, rendered and tracked, in several takes. Slow to make, so they are kept in `cache`."""
    desks, people, sittings, seconds = 4, 4, 3, 6
    tracker, sites = HandTracker(), []
    for desk in progress(range(desks), "Filming"):
        first = FIRST_SEED[split] + 5000 + desk * people
        camera, site = Camera.random(np.random.default_rng(first), fps=25), []
        for seed in range(first, first + people):
            paths = [cache / f"filmed-{split}" / str(seed) / f"{sitting}.hands.npz" for sitting in range(sittings)]
            for sitting, path in enumerate(paths):
                if not path.exists():
                    rng = np.random.default_rng([seed, sitting])
                    take = Take.lasting(typist(seed), seconds, camera, rng)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    write_hands(path, Hands.from_frames(film(take, tracker)))
            # From some angles the tracker finds no rendered hands, and those sittings are left out.
            with suppress(TypeGuardError):
                site.append([read_hands(path) for path in paths])
        sites.append(site)
    return [site for site in sites if len(site) > 1]


def typing_paths(data: Path, *splits: Split) -> list[Path]:
    paths = sorted((data / "hands-typing" / "tablet9").glob("*.npz"))
    return [path for path in paths if any(int(path.name[:2]) in _TYPING[split] for split in splits)]


def read_typing(path: Path) -> tuple[Hands, Keys]:
    """A recording of real typing, with its presses. Releases were not logged, so each key is held for 0.1 s."""
    presses = np.loadtxt(path.with_name(f"{path.name[:2]}.presses.txt"), str, delimiter=",", skiprows=1)
    down_s = presses[:, 1].astype(float) / 1000
    return read_hands(path), Keys.in_order(presses[:, 0], down_s, down_s + 0.1)


def typing_enrolment(data: Path) -> list[tuple[Hands, Keys]]:
    return [read_typing(data / "hands-typing" / "tablet9" / f"{name}.hands.npz") for name in ("00", "01")]
