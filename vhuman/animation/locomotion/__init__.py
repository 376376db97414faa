"""Footsteps, gait, braking and steering, and the stance that solves the legs."""
