"""A plain Redis client that knows which world in its server it is for."""

import redis

from store.keys import KEY_PREFIX


class WorldClient(redis.Redis):
    prefix = KEY_PREFIX


def prefix_of(client: redis.Redis) -> str:
    """What the keys of its world start with. Any other client is for the unnamed world."""
    return client.prefix if isinstance(client, WorldClient) else KEY_PREFIX
