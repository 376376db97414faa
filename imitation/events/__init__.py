"""Grasp events, and their files."""
