"""Behaviors that play clips and postures."""
