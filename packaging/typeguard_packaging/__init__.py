"""What starts TypeGuard at login. Each file works as it is; `service install` fills in its own command."""

from pathlib import Path

TEMPLATES = Path(__file__).parent
