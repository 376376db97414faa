"""Gloves, trackers and captures, behind one interface."""
