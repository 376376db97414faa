"""The commands that this package adds to `vhuman`, through an entry point."""

from . import analysing, imitating, recording

COMMANDS = (*recording.COMMANDS, *analysing.COMMANDS, *imitating.COMMANDS)
