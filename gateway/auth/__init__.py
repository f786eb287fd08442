"""Names, passwords and logins."""
