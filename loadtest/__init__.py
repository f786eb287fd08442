"""What exercises a world.

Its modules are private: docs/compatibility.md says what is public.
"""
