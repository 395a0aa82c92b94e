"""The system's prompt for the owner's password. It runs in a process of its own, since nothing else can cancel it."""

import asyncio
from asyncio.subprocess import DEVNULL, PIPE

from typeguard_daemon.desktop.problems import NoPasswordPrompt
from typeguard_daemon.desktop.windows import password_prompt, process

PROMPT = process.module_command(password_prompt.__name__)


async def ask_password(reason: str) -> bool:
    try:
        prompt = await asyncio.create_subprocess_exec(
            *PROMPT, reason, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL, creationflags=process.NO_WINDOW
        )
    except OSError as error:
        raise NoPasswordPrompt from error
    try:
        # The outcome is read from its output, because whoever kills a process can choose its exit code.
        outcome = (await prompt.communicate())[0].decode().strip()
    finally:
        if prompt.returncode is None:
            prompt.kill()
    if outcome == password_prompt.UNAVAILABLE:
        raise NoPasswordPrompt
    return outcome == password_prompt.GIVEN
