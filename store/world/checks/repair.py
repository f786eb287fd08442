"""Damage to a world's keys, and the requests with which `tessera repair` repairs it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import redis

from store.backup.backup_keys import PREFIX, scan
from store.client.requests import Request, ignore, request
from store.client.world_client import prefix_of
from store.keys import WORLD_KEY

Command = Sequence[bytes | str | int]


class Defect(NamedTuple):
    what: str
    reason: str
    repair: Request[Any] | None = None
    """None if there is nothing to repair it from."""
    is_lossy: bool = False
    """Its repair gives something up for good."""
    needs_write_off: bool = False
    """Another backup might have what it gives up."""
    verb: str = "repaired"
    """What its repair has done to it."""

    def __str__(self) -> str:
        return f"{self.what} is damaged: {self.reason}"


class Update(NamedTuple):
    """Of a hash's checksummed fields. False removes one."""

    kind: str
    key: bytes
    changes: Mapping[str, bytes | bool]


def repair_keys(
    *writes: Command, expects: Sequence[tuple[Command, object]] = (), updates: Sequence[Update] = ()
) -> Request[None]:
    """Refused as "changed" unless each command of `expects` still gets its reply.

    Keys are named as a snapshot has them, and stand for those of the world that the request is sent to.
    """
    return request(
        "repair_keys",
        ignore,
        expects=[{"command": command, "reply": reply} for command, reply in expects],
        writes=writes,
        updates=[update._asdict() for update in updates],
    )


def rewrite(key: bytes, field: bytes, found: bytes | None, right: bytes | None) -> Request[None]:
    change = ("HDEL", key, field) if right is None else ("HSET", key, field, right)
    return repair_keys(change, expects=[(("HGET", key, field), found)])


def rewrite_game_settings(game: str, found: bytes | None, right: bytes) -> Request[None]:
    return rewrite(PREFIX + b"games", game.encode(), found, right)


def relocate_player(copy: redis.Redis, game: str, account: int, zone: str) -> Request[None]:
    """Refused if the player has moved, or logged in or out, since the snapshot `copy`."""
    key = _game_key(game, f"player:{account}")
    unchanged = ("HGET", key, "sum"), copy.hget(key, "sum")
    return repair_keys(updates=[Update("player", key, {"zone": zone.encode()})], expects=[unchanged])


def unmark_player(game: str, account: int, is_offline: bool) -> Request[None]:
    """Let in one whom a script has marked as damaged."""
    key = _game_key(game, f"player:{account}")
    update = Update("player", key, {"damaged": False, "offline": is_offline and b"1"})
    return repair_keys(updates=[update], expects=[(("HEXISTS", key, "record"), int(is_offline))])


def delete_quarantined_key(copy: redis.Redis, name: bytes) -> Request[None]:
    start = b"%squarantine:%s:" % (PREFIX, name)
    return repair_keys(*(("DEL", key) for key in scan(copy, "quarantine:") if key.startswith(start)))


def pending_checkpoints(client: redis.Redis, game: str, zones: Sequence[str]) -> list[str]:
    """Those whose owners have yet to answer `ownership.request_full_checkpoint`."""
    return [zone for zone in zones if client.hexists(f"{prefix_of(client)}game:{game}:moves", zone)]


def set_repairer(token: bytes) -> Request[None]:
    """The latest repair to do so is the only one that may go on."""
    return repair_keys(("HSET", WORLD_KEY, "repairer", token))


def is_repairer(client: redis.Redis, token: bytes) -> bool:
    return client.hget(f"{prefix_of(client)}world", "repairer") == token


def _game_key(game: str, name: str) -> bytes:
    return PREFIX + f"game:{game}:{name}".encode()
