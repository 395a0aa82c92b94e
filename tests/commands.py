"""Runs the command as a user does."""

import json
import subprocess
import sys


def typeguard(*arguments, before=(), **options):
    command = [*before, sys.executable, "-m", "typeguard_daemon", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)


def json_lines(*arguments, **options):
    done = typeguard(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def refusal(*arguments):
    """The one line that a failing command prints."""
    done = typeguard(*arguments)
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    return line
