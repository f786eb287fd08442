"""What each workload of `tessera bench` does, and measures."""
