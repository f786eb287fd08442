"""Connections to Redis, and the requests that they carry. README.md says how to write a script."""
