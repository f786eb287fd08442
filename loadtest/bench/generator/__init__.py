"""Thousands of walking players on real TCP connections, driven from one core."""
