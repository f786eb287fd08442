"""Storage and sessions for any game of matches. A game supplies the rules in `game.py`."""
