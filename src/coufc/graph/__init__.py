"""Graph: sparse nearest-neighbour graphs of the samples."""
