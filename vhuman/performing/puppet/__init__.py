"""Playing a glove puppet with the body."""
