"""What is true of a whole world: its format, epoch and secret, and the settings of each game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import redis

from store.errors import StoreError
from store.requests import KEY_PREFIX, WORLD_KEY, Request, ignore, request

# Covers the keys, and the records of every game inside them.
FORMAT = 1
EPOCH_BYTES = 8
SECRET_BYTES = 32
# The format of a world until the last write of its restore.
RESTORING = "restoring"


@dataclass(frozen=True)
class World:
    epoch: str
    link_secret: bytes


def check_format(stored: bytes | None) -> None:
    if stored == RESTORING.encode():
        raise StoreError(
            "this world is half restored: wait for 'tessera restore', or run it again with --overwrite"
        )
    if stored != str(FORMAT).encode():
        found = (stored or b"unknown").decode(errors="replace")
        raise StoreError(f"this world is stored in format {found}, and this release reads format {FORMAT}")


def peek(client: redis.Redis, game: str) -> tuple[bytes | None, bytes | None]:
    """The format and a game's settings, if stored. It runs no script, so it works on any Redis."""
    hget: Any = client.hget
    return hget(WORLD_KEY, "format"), hget(f"{KEY_PREFIX}games", game)


def open_world(random_bytes: Callable[[int], bytes]) -> Request[World]:
    """Read the world, creating it in an empty Redis."""

    def convert(reply: list[bytes]) -> World:
        check_format(reply[0])
        return World(reply[1].decode(), reply[2])

    epoch, secret = random_bytes(EPOCH_BYTES).hex(), random_bytes(SECRET_BYTES).hex()
    return request("open_world", convert, format=FORMAT, epoch=epoch, secret=secret)


def check_server(server: str, random_bytes: Callable[[int], bytes]) -> Request[None]:
    """What a server's connection sends first. If `server` is not the one last seen, a new epoch starts."""
    return request(
        "check_server", ignore, format=str(FORMAT), server=server, epoch=random_bytes(EPOCH_BYTES).hex()
    )


def open_game(game: str, settings: bytes) -> Request[bytes]:
    """Store a game's settings unless it has some, and return those that count."""
    return request("open_game", bytes, game=game, settings=settings)


def read_game(game: str) -> Request[bytes]:
    def convert(reply: list[bytes | None]) -> bytes:
        stored_format, settings = reply
        if settings is None:
            raise StoreError("this Redis holds no world: start one with 'tessera up'")
        check_format(stored_format)
        return settings

    return request("read_game", convert, game=game)
