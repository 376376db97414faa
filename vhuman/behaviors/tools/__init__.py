"""Behaviors that work with an object or a mechanism."""
