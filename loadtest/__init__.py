"""What exercises a world."""
