"""Finds a world's Redis from the settings."""

import contextlib
import logging
from typing import Any

import redis

from protocol.common.cli import CommandError
from shard.plugins.registry import installed_games
from store.checksums import unseal
from store.client.addresses import cluster_in, explain, find_unreadable_file, without_password
from store.client.connections import BlockingConnection
from store.client.durability import check_durability
from store.errors import StoreError, Unavailable
from store.keys import OLD_FORMAT
from store.local.server import LocalRedis
from store.world import identity, migration
from tessera.settings import Settings

log = logging.getLogger(__name__)


def redis_url(settings: Settings) -> str:
    return settings.redis or LocalRedis(settings.data).url


def connect(settings: Settings, *, accept_old: bool = False) -> BlockingConnection:
    """Every command and process starts here, so none of them touches another release's world.

    `accept_old` is for those that only read a format-1 world's keys, or replace them.
    """
    connection = _connect_outside(settings.redis) if settings.redis else _connect_local(settings)
    try:
        world = check_release(connection, accept_old=accept_old)
    except StoreError:
        connection.close()
        raise
    connection.world_id = settings.world_id or world.id
    return connection


def connect_migrating(settings: Settings) -> BlockingConnection:
    """For servers and `init`. A data folder is migrated by `up` alone, which keeps a copy of it first."""
    if settings.redis:
        with contextlib.closing(connect(settings, accept_old=True)) as connection:
            if check_release(connection, accept_old=True).is_old:
                _check_durability(connection, settings)
                migration.migrate(connection.client)
    return connect(settings)


def check_release(connection: BlockingConnection, *, accept_old: bool = False) -> identity.WorldHeader:
    try:
        world = identity.peek(connection.client)
    except redis.RedisError as error:
        raise Unavailable(f"cannot read the world's format: {explain(error)}") from error
    if world.is_old and not accept_old:
        raise StoreError(
            f"this world is stored in format {OLD_FORMAT}: stop release 0.1.0's processes, and "
            "migrate it with 'tessera up', or in an outside Redis with 'tessera init'"
        )
    # A restore must be able to go over one that release 0.1.0 left unfinished.
    if not world.is_old and world.format not in (None, identity.RESTORING.encode()):
        identity.check_format(world.format)
    for game, settings in world.games.items():
        check_game(game, settings)
    return world


def check_game(game: str, stored_settings: bytes) -> None:
    """Takes them as they are stored, and passes ones that are damaged."""
    if plugin := installed_games().get(game):
        plugin.check_stored_settings(unseal(stored_settings, identity.place_of_settings(game)))


def stored_games(connection: BlockingConnection) -> list[str]:
    """Those that have run in the world, installed or not. Raises StoreError if there are none."""
    if games := check_release(connection).games:
        return [*games]
    connection.call(identity.open_world())  # which says so if there is no world at all
    raise StoreError("no shard has run in this world yet: start one with 'tessera up'")


def _connect_local(settings: Settings) -> BlockingConnection:
    connection = BlockingConnection(redis_url(settings))
    try:
        connection.client.ping()
    except redis.BusyLoadingError as error:
        raise CommandError(f"the world in {settings.data} is still loading") from error
    except redis.RedisError as error:
        raise CommandError(
            f"no world is running in {settings.data}: start one with 'tessera up', or give --data or --redis"
        ) from error
    return connection


def _connect_outside(url: str) -> BlockingConnection:
    connection = BlockingConnection(url)
    if reason := find_unreadable_file(url) or _why_unusable(connection.client, url):
        connection.close()
        raise CommandError(f"cannot use the Redis at {without_password(url)}: {reason}")
    return connection


def _why_unusable(client: redis.Redis, url: str) -> str | None:
    try:
        info: Any = client.info()
        if "sentinel_masters" in info:
            return "it is a sentinel, whose URL looks like redis+sentinel://host:port/service"
        if info.get("cluster_enabled") and cluster_in(url) is None:
            return f"it is part of a Redis Cluster, so start the URL with {url.partition(':')[0]}+cluster://"
        if info.get("role") == "slave":
            where = f", {info['master_host']}:{info.get('master_port', '')}" if "master_host" in info else ""
            return f"it is a replica; give its primary{where}"
        client.ping()  # which, unlike INFO, fails while Redis is loading
    except (redis.RedisError, OSError) as error:
        return explain(error)
    return None


def connect_to_durable(settings: Settings) -> BlockingConnection:
    connection = connect_migrating(settings)
    if warning := _check_durability(connection, settings):
        log.warning("%s", warning)
    return connection


def _check_durability(connection: BlockingConnection, settings: Settings) -> str | None:
    try:
        return check_durability(
            connection.client, settings.allow_weak_redis, connection.options.assume_durable
        )
    except redis.RedisError as error:
        raise CommandError(f"cannot check Redis's settings: {explain(error)}") from error
