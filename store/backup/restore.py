"""Puts a backup's pieces in the place of whatever a Redis holds."""

import contextlib
import secrets
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import redis

from store.backup.backup_file import Piece
from store.backup.backup_keys import scan
from store.backup.staging import Staging, SwapUnanswered, WorldRunning, describe_failure, open_staging
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world.identity import EPOCH_BYTES, SECRET_BYTES


@contextlib.contextmanager
def replacing(
    connection: BlockingConnection, *, overwrite: bool
) -> Iterator[Callable[[Iterable[Piece]], None]]:
    """Yields the function that takes the new world. Until it is called, the old one can be read."""
    client = connection.client

    def require_room() -> None:
        if not overwrite and next(scan(client), None) is not None:
            raise StoreError("this Redis already holds a world, or part of one: --overwrite replaces it")

    try:
        require_room()
        with open_staging(client) as staging:
            require_room()
            yield lambda pieces: swap_in_fenced(staging, pieces)
    except WorldRunning as error:
        raise StoreError(
            f"{error}: stop all but Redis, and restore again. "
            "A process that was killed counts as running for a few seconds"
        ) from None
    except SwapUnanswered as error:
        raise StoreError(f"{error}, so it holds the old world or the new one: restore again") from error
    except (StoreError, redis.RedisError) as error:
        raise StoreError(f"nothing was restored: {describe_failure(error)}") from error
    connection.world_id = ""


def swap_in_fenced(staging: Staging, pieces: Iterable[Piece]) -> None:
    """As after a failover: a new epoch, in which no shard that the pieces list is alive."""
    sizes = {b"epoch": EPOCH_BYTES, b"server": EPOCH_BYTES, b"secret": SECRET_BYTES}
    fresh = [[field, secrets.token_hex(size).encode()] for field, size in sizes.items()]
    staging.swap_in(chain(pieces, [Piece(b"world", "hash", None, fresh)]))
