"""The command line, the supervisor and ops. They know games only through `shard.plugins.base`.

Its modules are private: docs/compatibility.md says what is public.
"""
