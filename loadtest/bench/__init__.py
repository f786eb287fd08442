"""The workloads of `tessera bench`, and the suite that holds them against their targets."""
