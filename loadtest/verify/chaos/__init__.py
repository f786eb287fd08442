"""Fault runs on real processes and a real Redis."""
