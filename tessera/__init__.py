"""The command line and the supervisor.

Its modules are private: docs/compatibility.md says what is public.
"""
