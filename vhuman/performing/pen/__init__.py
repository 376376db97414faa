"""Choosing and styling a gesture by writing a symbol.

A gesture has a prototype for each of the 16 corners of size, speed, emphasis and direction. Their key moments are
aligned, and their times and joint angles are blended multilinearly. The paper blends rotations; a blend of angles keeps
every joint limit that its prototypes keep.
"""
