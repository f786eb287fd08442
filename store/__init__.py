"""The stored world: its keys in Redis, and the scripts that change them. A game's records are opaque here.

Shards and gateways reach Redis only through these requests. Repair, the commands that connect, restore
and measure, and the load tests also use a connection's own client.
Its modules are private: docs/compatibility.md says what is public.
"""
