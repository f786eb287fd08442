"""Connections to Redis, and the requests that they carry."""
