"""GREED's turns, combat and unit behaviour."""
