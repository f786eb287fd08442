"""Measures GREED as a game: a bot's whole career, and duels between units."""
