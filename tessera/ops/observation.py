"""All that ops has seen of a world at one time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gateway.prober import ProbeResult
from tessera.ops.address_probes import AddressState
from tessera.ops.reports import Stats

State = Literal["running", "paused", "draining", "silent", "dead"]


@dataclass(frozen=True)
class Server:
    role: str
    id: str
    game: str | None
    pid: int
    state: State
    players: int
    release: str | None = None
    metrics_url: str | None = None
    is_late: bool = False


@dataclass(frozen=True)
class Zone:
    owner: str | None
    is_served: bool
    """False without an owner, or with a dead one."""
    players: int


class Observation(NamedTuple):
    store_error: str | None
    """Why Redis could not be read. The zones are then as last seen."""
    servers: dict[str, Server]
    zones: dict[str, Zone]
    mapped_game: str | None = None
    gateways: Mapping[str, Stats] = {}
    """By id: those that have answered."""
    probes: Mapping[str, Sequence[ProbeResult] | None] = {}
    """By gateway. None if it gave no results."""
    addresses: Sequence[AddressState] = ()
    dropped: Mapping[str, int] = {}
    """Gateways that have lately died, with their players, who may not all have reconnected yet."""
    door: str = "open"
    """As `Door.state` gives it."""
