"""Programs that play. Only `python_bot` is there to be imported."""
