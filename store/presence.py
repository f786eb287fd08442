"""Which processes are running. This is for people to look at: nothing that is saved depends on it."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from store.requests import Request, ignore, request

ANNOUNCE_MS = 2000
LIFETIME_MS = 3 * ANNOUNCE_MS


@dataclass(frozen=True)
class Process:
    role: str
    id: str
    pid: int
    metrics_url: str | None
    game: str | None = None
    """That of a shard."""


@dataclass(frozen=True)
class Overview:
    processes: list[Process]
    players: int
    owners: dict[str, str]
    """The id of the running shard that owns each zone."""


def announce(process: Process, lifetime_ms: int = LIFETIME_MS) -> Request[None]:
    return request(
        "announce",
        ignore,
        id=f"{process.role}:{process.id}",
        description=json.dumps(asdict(process)),
        lifetime_ms=lifetime_ms,
    )


def withdraw(process: Process) -> Request[None]:
    return announce(process, lifetime_ms=1)


def _read_overview(reply: list[Any]) -> Overview:
    descriptions, shards, owners = reply
    processes = sorted(
        (Process(**json.loads(text)) for text in descriptions), key=lambda p: (p.role, p.game or "", p.id)
    )
    running = {process.id.encode() for process in processes if process.role == "shard"}
    ids = {incarnation: shard_id.decode() for incarnation, shard_id, _ in shards if shard_id in running}
    return Overview(
        processes,
        sum(int(players) for incarnation, _, players in shards if incarnation in ids),
        {
            zone.decode(): ids[owner]
            for zone, owner in zip(owners[::2], owners[1::2], strict=True)
            if owner in ids
        },
    )


def overview(game: str) -> Request[Overview]:
    return request("overview", _read_overview, game=game)
