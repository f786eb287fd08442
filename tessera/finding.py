"""Finds a world's Redis from the settings."""

import logging

import redis

from store.connections import BlockingConnection, without_password
from store.durability import check_durability
from store.local import LocalRedis
from tessera.errors import CommandError
from tessera.settings import Settings

log = logging.getLogger(__name__)


def redis_url(settings: Settings) -> str:
    return settings.redis or LocalRedis(settings.data).url


def connect(settings: Settings) -> BlockingConnection:
    connection = BlockingConnection(redis_url(settings))
    try:
        connection.client.ping()
    except redis.RedisError as error:
        if settings.redis:
            raise CommandError(
                f"cannot use the Redis at {without_password(settings.redis)}: {error}"
            ) from error
        if isinstance(error, redis.BusyLoadingError):
            raise CommandError(f"the world in {settings.data} is still loading") from error
        raise CommandError(
            f"no world is running in {settings.data}: start one with 'tessera up', or give --data or --redis"
        ) from error
    return connection


def connect_to_durable(settings: Settings) -> BlockingConnection:
    connection = connect(settings)
    try:
        if warning := check_durability(connection.client, settings.allow_weak_redis):
            log.warning("%s", warning)
    except redis.RedisError as error:
        raise CommandError(f"cannot check Redis's settings: {error}") from error
    return connection
