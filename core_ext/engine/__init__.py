"""What any grid game needs: land, entities, time, change records and views.

`engine` is what Python sees. In a tick, `commands` queues the input, a game changes `entities`, `records`
journals what is dirty, `interest` finds who must be told, and `frames` and `deltas` encode it for them.
"""
