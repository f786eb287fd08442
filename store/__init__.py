"""All that knows Redis. Game records are opaque bytes here.

Its modules are private: docs/compatibility.md says what is public.
"""
