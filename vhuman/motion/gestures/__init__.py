"""Gestures: their key poses, their libraries, and fitting one into the room that there is."""
