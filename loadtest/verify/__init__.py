"""What checks the promises: the simulation, fault runs and fuzzing."""
