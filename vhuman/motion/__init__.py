"""Planners: they choose grasps, stances, placements, routes and paths."""
