"""Demonstrations: making them, and their files."""
