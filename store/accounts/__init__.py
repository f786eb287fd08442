"""Accounts: logins, moderation and deletion, and the groups, rankings and mailboxes of any game."""
