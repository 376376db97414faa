"""One collision model: what is where, what may touch what, and the monitor that holds every tick to that."""
