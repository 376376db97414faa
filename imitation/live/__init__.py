"""Demonstrating on the live stage, with a mouse, a headset or a webcam. It is found through an entry point."""
