"""The servers' processes, and `tessera up`, which supervises them."""
