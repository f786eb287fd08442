"""The gateway's per-packet loops."""
