"""Show it once: record a demonstration, find its grasp events, and have a character do the same."""
