"""What is true of a whole world: its id, format, epoch and secret, and the settings of each game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from store.checksums import correct, seal
from store.client.replies import describe_format
from store.client.requests import Request, ignore, request
from store.client.world_client import prefix_of
from store.errors import DamagedRecord, StoreError
from store.keys import FORMAT, OLD_FORMAT

ID_BYTES = 8
EPOCH_BYTES = 8
SECRET_BYTES = 32
RANDOM_FIELDS = {b"id": ID_BYTES, b"epoch": EPOCH_BYTES, b"secret": SECRET_BYTES}
# The format of a world until the last write of its restore.
RESTORING = "restoring"


@dataclass(frozen=True)
class World:
    id: str
    epoch: str
    link_secret: bytes


class WorldHeader(NamedTuple):
    format: bytes | None
    id: str
    """Empty if there is no world, or an old one."""
    games: dict[str, bytes]
    """The settings of each game that has run here, as stored: with a checksum but in the first format."""

    @property
    def is_old(self) -> bool:
        return self.format == b"%d" % OLD_FORMAT


def check_format(stored: bytes | None) -> None:
    if stored == RESTORING.encode():
        raise StoreError(
            "this world is half restored: wait for 'tessera restore', or run it again with --overwrite"
        )
    if stored != str(FORMAT).encode():
        raise StoreError(describe_format(stored))


def peek(client: Any) -> WorldHeader:
    """It runs no script, so it works on a world of any format. What is damaged counts as absent."""
    world_key, games_key = (prefix_of(client) + name for name in ("world", "games"))
    is_hash = client.type(world_key) == b"hash"
    stored_format, world_id = client.hmget(world_key, "format", "id") if is_hash else (None, None)
    games = client.hgetall(games_key) if client.type(games_key) == b"hash" else {}
    is_format = stored_format and (stored_format.isdigit() or stored_format == RESTORING.encode())
    return WorldHeader(
        stored_format if is_format else None,
        (world_id or b"").decode(errors="replace"),
        {game.decode(errors="replace"): settings for game, settings in games.items()},
    )


def create(random_bytes: Callable[[int], bytes]) -> Request[bool]:
    """Returns False if there was a world. Refused as "remains" if there is only part of one."""
    world_id, epoch, secret = (random_bytes(size).hex() for size in RANDOM_FIELDS.values())
    return request("create_world", bool, id=world_id, epoch=epoch, secret=secret)


def open_world() -> Request[World]:
    def convert(reply: list[bytes | None]) -> World:
        world_id, epoch, secret = (each or b"" for each in reply)
        if not (world_id.isalnum() and epoch.isalnum() and secret):
            raise DamagedRecord("the world's own key is damaged: run 'tessera repair'")
        return World(world_id.decode(), epoch.decode(), secret)

    return request("open_world", convert)


def check_server(server: str, random_bytes: Callable[[int], bytes]) -> Request[None]:
    """What a server's connection sends first. If `server` is not the one last seen, a new epoch starts."""
    return request("check_server", ignore, server=server, epoch=random_bytes(EPOCH_BYTES).hex())


def barrier() -> Request[None]:
    """Goes before a WAIT for the replicas."""
    return request("barrier", ignore)


def place_of_settings(game: str) -> str:
    return f"game {game}"


def _read_settings(game: str, stored: bytes) -> bytes:
    """The whole game rests on them, so a flipped bit is corrected. The audit still reports it."""
    if (settings := correct(stored, place_of_settings(game))) is None:
        raise DamagedRecord(f"the record of how {game} was set up is damaged: run 'tessera repair'")
    return settings


def open_game(game: str, settings: bytes) -> Request[bytes]:
    """Store a game's settings unless it has some, and return those that count."""
    sealed = seal(settings, place_of_settings(game))
    return request("open_game", lambda stored: _read_settings(game, stored), game=game, settings=sealed)


def find_game(game: str) -> Request[bytes | None]:
    """Its settings, or None if no shard has run it yet."""
    return request(
        "read_game", lambda stored: None if stored is None else _read_settings(game, stored), game=game
    )


def read_game(game: str) -> Request[bytes]:
    def convert(stored: bytes | None) -> bytes:
        if stored is None:
            raise StoreError(f"no shard has run {game} in this world yet: start one with 'tessera up'")
        return _read_settings(game, stored)

    return request("read_game", convert, game=game)
