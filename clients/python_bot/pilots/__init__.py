"""The minds of the ready-made bots. They do no I/O, and know only what their player has been shown."""
