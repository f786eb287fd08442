"""The tick loop, and the games that it runs.

Its modules are private: docs/compatibility.md says what is public.
"""
