"""The pull of gravity, which is along −Y."""

GRAVITY = 9.81  # metres a second squared
