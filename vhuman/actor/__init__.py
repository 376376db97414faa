"""A character as planners and behaviors see it: its arms, its arbiter, and its place among others."""
