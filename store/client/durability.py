"""Checks that a Redis server keeps every write it has confirmed."""

import contextlib
from collections.abc import Mapping
from typing import Any

import redis

from store.errors import StoreError
from store.local.redis_program import OLDEST_MAJOR_VERSION

DURABLE_SETTINGS = {
    "appendonly": "yes",
    "appendfsync": "always",  # under everysec even a process kill loses confirmed writes
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}


def check_durability(client: redis.Redis, accept_weak: bool, assume_durable: bool = False) -> str | None:
    """Raise StoreError for a server that may lose data, or with `accept_weak` return a warning.

    A server that is too old is always refused. Connection errors pass through as redis-py raises them.
    """
    _require_version(client)
    actual = assumed_settings(client.info("memory")) if assume_durable else {}
    with contextlib.suppress(redis.ResponseError):
        actual |= client.config_get(*DURABLE_SETTINGS)
    if (weakness := weakness_of(actual)) is None or accept_weak:
        return weakness
    raise StoreError(f"{weakness}; fix that, or accept the risk with --allow-weak-redis")


def assumed_settings(memory_info: Mapping[str, Any]) -> dict[Any, Any]:
    """They stand in for hidden ones, on the operator's word. INFO may still tell if keys are evicted."""
    policy = memory_info.get("maxmemory_policy")
    return DURABLE_SETTINGS | ({"maxmemory-policy": policy} if policy else {})


def _require_version(client: redis.Redis) -> None:
    needed = f"Tessera needs Redis or Valkey {OLDEST_MAJOR_VERSION} or newer"
    try:
        version = str(client.info("server").get("redis_version", ""))
    except redis.ResponseError as error:  # before version 6, even the client's greeting is unknown
        raise StoreError(f"{needed}, and this server does not tell its version: {error}") from error
    # One that hides it is given the benefit of the doubt: if it is too old, it refuses the first script.
    if (major := version.partition(".")[0]).isdecimal() and int(major) < OLDEST_MAJOR_VERSION:
        raise StoreError(f"{needed}, and this server is version {version}")


def weakness_of(actual: Mapping[Any, Any]) -> str | None:
    """`actual` is what CONFIG GET says of DURABLE_SETTINGS."""
    faults = [
        f"{name} is {actual[name]} but should be {wanted}"
        for name, wanted in DURABLE_SETTINGS.items()
        if actual.get(name, wanted) != wanted
    ]
    if hidden := [f"{name} {wanted}" for name, wanted in DURABLE_SETTINGS.items() if name not in actual]:
        faults.append(
            f"CONFIG GET is disabled or restricted, so cannot confirm {', '.join(hidden)} "
            "(for a hosted service that promises as much, add ?assume_durable=true to the URL)"
        )
    return f"this Redis may lose confirmed writes: {', '.join(faults)}" if faults else None
