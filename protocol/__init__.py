"""The wire formats: message tables and a codec without I/O.

Its modules are private: docs/compatibility.md says what is public.
"""
