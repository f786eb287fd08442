"""Migrates a format-1 world in its Redis. Any number of processes may try at once, and any may be killed."""

import logging
import time

import redis

from store import keys
from store.backup.backup_keys import PREFIX, read_pieces
from store.backup.restore import swap_in_fenced
from store.backup.staging import (
    SWAP_TIMEOUT_S,
    Overtaken,
    WorldRunning,
    describe_failure,
    open_staging,
    staging_key,
)
from store.errors import Refused, StoreError
from store.world import format_1, presence

log = logging.getLogger(__name__)

POLL_S = 0.2
MAX_ATTEMPTS = 3
# A process that was killed counts as running for a while.
RUNNING_TIMEOUT_S = presence.LIFETIME_MS / 1000 + 1


def migrate(client: redis.Redis) -> None:
    """Returns once this process or another has done it."""
    try:
        _migrate_or_wait(client)
    except WorldRunning as error:
        raise StoreError(
            f"{error} under an earlier release: stop all of its processes but Redis, "
            f"and this one will migrate it to format {keys.FORMAT}"
        ) from None
    except (StoreError, redis.RedisError) as error:
        raise StoreError(f"cannot migrate the world: {describe_failure(error)}") from error


def migrate_copy(copy: redis.Redis) -> None:
    """For a scratch Redis, which nobody else uses, whatever its keys say."""
    copy.delete(PREFIX + b"processes", staging_key(copy, b"alive"))
    with open_staging(copy) as staging:
        swap_in_fenced(staging, format_1.convert(read_pieces(copy)))


def _migrate_or_wait(client: redis.Redis) -> None:
    attempts, running_since, busy_at = 0, None, None
    while True:
        try:
            with open_staging(client, keys.OLD_FORMAT) as staging:
                attempts, running_since, busy_at = attempts + 1, None, None
                log.info("migrating the world from format %d to %d", keys.OLD_FORMAT, keys.FORMAT)
                return swap_in_fenced(staging, format_1.convert(read_pieces(client)))
        except Refused as refusal:
            if refusal.reason == "other_format":
                return None
            if busy_at is None:
                log.info("waiting for another process to migrate the world")
            busy_at = time.monotonic()
        except WorldRunning:
            running_since = running_since or time.monotonic()
            if time.monotonic() - running_since > RUNNING_TIMEOUT_S:
                raise
        except Overtaken:
            if attempts >= MAX_ATTEMPTS:
                raise
        except (redis.TimeoutError, redis.ResponseError) as error:
            is_swapping = isinstance(error, redis.TimeoutError) or str(error).startswith("BUSY ")
            if not (is_swapping and busy_at and time.monotonic() - busy_at < SWAP_TIMEOUT_S):
                raise
        time.sleep(POLL_S)
