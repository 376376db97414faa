"""From a demonstration to grasp events."""
