"""The logic of the ready-made bots. It does no I/O, and knows only what its player has been shown."""
