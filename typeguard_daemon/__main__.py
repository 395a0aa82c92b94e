"""`python -m typeguard_daemon`, by which autostart reaches this very installation."""

from typeguard_daemon.cli.app import main

main()
