"""Connection pools that lead to a world's primary, whichever way its URL names it."""

from typing import Any

import redis
import redis.asyncio
import redis.asyncio.sentinel
import redis.sentinel

from store.client.addresses import cluster_in, sentinels_in, server_options, split_url
from store.client.cluster import AsyncSlotFinder, SlotFinder
from store.client.sentinels import AsyncPrimaryFinder, PrimaryFinder


def blocking_pool(url: str, **options: Any) -> Any:
    url, own = split_url(url)
    following: Any = redis.sentinel.SentinelConnectionPool
    if sentinels := sentinels_in(url):
        return following(sentinels.service, PrimaryFinder(sentinels), **sentinels.primary_options, **options)
    if cluster := cluster_in(url):
        return following("", SlotFinder(cluster, own.prefix), **cluster.node_options, **options)
    return redis.ConnectionPool.from_url(url, **server_options(url), **options)


def async_pool(url: str, **options: Any) -> Any:
    url, own = split_url(url)
    following: Any = redis.asyncio.sentinel.SentinelConnectionPool
    if sentinels := sentinels_in(url):
        finder = AsyncPrimaryFinder(sentinels)
        return following(sentinels.service, finder, **sentinels.primary_options, **options)
    if cluster := cluster_in(url):
        return following("", AsyncSlotFinder(cluster, own.prefix), **cluster.node_options, **options)
    return redis.asyncio.ConnectionPool.from_url(url, **server_options(url), **options)
