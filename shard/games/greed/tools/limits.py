"""The limits of the operator's tools."""

MAX_MAP_TILES = MAX_MAP_PIXELS = 8192  # Each way. This takes minutes, and about a gigabyte.
MAX_MAP_WORKERS = 8  # Each lays out the land again.
MAX_KEY_CHARACTERS = 200  # Of `admin grant --key`: room for any id that a payment system makes.
