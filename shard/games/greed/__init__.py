"""GREED: content, land, and the rules that are not hot."""
