"""Which processes are running. This is for people to look at: nothing that is saved depends on it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from store.client.requests import Request, ignore, request

ANNOUNCE_MS = 2000
LIFETIME_MS = 3 * ANNOUNCE_MS
# A process that vanishes without withdrawing is remembered for this long, so that it can be alerted on.
REMEMBERED_MS = 10 * 60 * 1000
CRASHES_KEPT_S = 15 * 60
MAX_CRASHES_KEPT = 100
OPS = "ops"


@dataclass(frozen=True)
class Process:
    role: str
    id: str
    pid: int
    metrics_url: str | None
    game: str | None = None
    """That of a shard."""
    release: str | None = None
    crashes_s: list[int] = field(default_factory=list, compare=False)
    """When it was lately started in place of a process with its id that had not withdrawn."""


@dataclass(frozen=True)
class Overview:
    processes: list[Process]
    """The running gateways and shards."""
    players: int
    owners: dict[str, str]
    """The id of the running shard that owns each zone."""
    ops: list[Process]
    vanished: list[Process]


def recent_crashes(process: Process, now_s: int) -> list[int]:
    return [at_s for at_s in process.crashes_s if now_s - at_s < CRASHES_KEPT_S][-MAX_CRASHES_KEPT:]


def crashes_before(process: Process, listed: Overview, now_s: int) -> list[int]:
    """For one that is starting. Counted here, since it may die again before anything has scraped it."""
    for earlier in (*listed.processes, *listed.vanished):
        if (earlier.role, earlier.id) == (process.role, process.id):
            return [*recent_crashes(earlier, now_s), now_s]
    return []


def _keep(process: Process, kept_ms: int) -> Request[None]:
    return request(
        "announce",
        ignore,
        id=f"{process.role}:{process.id}",
        description=json.dumps(asdict(process)),
        lifetime_ms=kept_ms,
    )


def announce(process: Process, lifetime_ms: int = LIFETIME_MS) -> Request[None]:
    return _keep(process, lifetime_ms + REMEMBERED_MS)


def withdraw(process: Process) -> Request[None]:
    return _keep(process, 1)


def _read_processes(descriptions: Iterable[bytes]) -> list[Process]:
    processes = (Process(**json.loads(text)) for text in descriptions)
    return sorted(processes, key=lambda process: (process.role, process.game or "", process.id))


def _read_overview(reply: list[Any]) -> Overview:
    descriptions, shards, owners = reply
    processes = _read_processes(text for text, left_ms in descriptions if left_ms > REMEMBERED_MS)
    running = {process.id.encode() for process in processes if process.role == "shard"}
    ids = {incarnation: shard_id.decode() for incarnation, shard_id, _ in shards if shard_id in running}
    return Overview(
        [process for process in processes if process.role != OPS],
        sum(int(players) for incarnation, _, players in shards if incarnation in ids),
        {
            zone.decode(): ids[owner]
            for zone, owner in zip(owners[::2], owners[1::2], strict=True)
            if owner in ids
        },
        [process for process in processes if process.role == OPS],
        # What is about to expire has withdrawn.
        _read_processes(text for text, left_ms in descriptions if 1 < left_ms <= REMEMBERED_MS),
    )


def overview(game: str) -> Request[Overview]:
    return request("overview", _read_overview, game=game)
