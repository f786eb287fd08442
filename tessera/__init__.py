"""The command line, the supervisor and ops. They know games only through `shard.plugin`.

Its modules are private: docs/compatibility.md says what is public.
"""
