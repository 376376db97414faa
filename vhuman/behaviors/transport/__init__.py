"""Behaviors that take a held object somewhere."""
