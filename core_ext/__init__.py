"""The Cython modules: the engine, GREED's hot rules and the gateway's relay.

Its modules are private: docs/compatibility.md says what is public.
"""
