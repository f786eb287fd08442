"""Listeners, logins, limits and routing. No game state lives here."""
