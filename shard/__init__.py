"""The tick loop, and the games that it runs."""
