"""The daemon's process."""

import asyncio

from typeguard_daemon.desktop import process, session
from typeguard_daemon.engine.engine import Engine
from typeguard_daemon.engine.recognisers import Recognisers
from typeguard_daemon.runtime.assembly import assemble
from typeguard_daemon.service.protocol import only_instance
from typeguard_daemon.storage.paths import Paths


def run(paths: Paths, camera: str | None) -> int:
    """Runs the daemon, and returns its exit code."""
    process.forbid_core_dumps()  # A core dump would hold recent keys.
    process.share_one_heap()
    Engine(Recognisers(), (), limit=1)  # Imports the scorers now, so they cannot stall the event loop later.
    with only_instance(paths.instance_lock):
        return asyncio.run(_live(paths, camera))


async def _live(paths: Paths, camera: str | None) -> int:
    async with session.connect() as link:
        return await assemble(paths, link, camera).lifecycle.run()
