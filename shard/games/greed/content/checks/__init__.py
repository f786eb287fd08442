"""Validation that the schema cannot express: between values, and against the content that a world has."""
