"""What checks the guarantees: the simulation, fault runs and fuzzing."""
