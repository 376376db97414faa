"""Editing a clip by mimed gestures."""
