"""The rules that are not hot, in Python. `game.py` hands each class the services and rules that it uses."""
