"""Devices and recordings as input for the performing tools, which reach this through an entry point."""
