"""Isles of Drought: a slow wargame, each match of which is a zone."""
