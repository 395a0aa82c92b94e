"""The `typeguard` command. Commands import heavy parts inside their bodies, so that `--help` is quick."""
