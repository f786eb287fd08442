"""Accounts: logins, moderation, deletion, and what players share across shards."""
