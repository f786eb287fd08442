"""The rules that are not hot, in Python over the core's mutation API."""
