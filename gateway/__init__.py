"""Listeners, logins, limits and routing. No game state lives here.

Its modules are private: docs/compatibility.md says what is public.
"""
