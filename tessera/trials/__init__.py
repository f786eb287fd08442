"""The commands that put a world or a game to the test. The work itself is in `loadtest`."""
