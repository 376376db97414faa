"""The commands that this package adds to `vhuman`, through an entry point."""

from . import analysis, imitation, recording

COMMANDS = (*recording.COMMANDS, *analysis.COMMANDS, *imitation.COMMANDS)
