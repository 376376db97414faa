"""Behaviors that reach, grasp, let go and rest."""
