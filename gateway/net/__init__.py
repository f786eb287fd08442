"""Accepting connections: limits, TLS and the PROXY protocol."""
