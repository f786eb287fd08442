"""The benchmarks' load generator: thousands of players on real connections, driven from one core."""
