"""What the world looks like at this instant: land, units in motion, shots and sparks."""
