"""The web port: the games' pages, and the opening of WebSockets."""
