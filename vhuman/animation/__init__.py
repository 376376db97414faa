"""Motor programs, and the arbiter that turns their motor states into a pose."""
