"""Plans: reading, looking up, refining and running them."""
