"""Behaviors that walk, sit and stand."""
