"""Demonstrating on the live stage, in a headset or before a webcam. The stage finds this through an entry point."""
