"""From grasp events to plans."""
