"""Playing a creature with the hands."""
