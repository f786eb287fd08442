"""The wire formats: message tables and a codec without I/O."""
