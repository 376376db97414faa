"""Performing with a hand, a body, a phone or a pen."""
