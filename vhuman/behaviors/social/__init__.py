"""Behaviors that are directed at other characters."""
