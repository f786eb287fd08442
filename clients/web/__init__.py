"""The browser client of Isles of Drought: the files in `static/`, which the gateway serves."""
