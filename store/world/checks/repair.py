"""Damage to a world's keys, and the requests with which `tessera repair` repairs it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from store.client.requests import Request, ignore, request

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
    """Refused as "changed" unless each command of `expects` still gets its reply."""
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
