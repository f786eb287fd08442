"""Measures how the games play: GREED's quests and duels, and matches of Isles."""
