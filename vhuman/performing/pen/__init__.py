"""Choosing and styling a gesture by writing a symbol."""
