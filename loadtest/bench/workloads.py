"""Everything that can be measured, by name."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import NamedTuple

from loadtest.bench import peers
from loadtest.bench.core import run_core
from loadtest.bench.idle import run_idle, run_join
from loadtest.bench.load import WINDOW_S, Figures, Load, Progress
from loadtest.bench.overload import run_overload
from loadtest.bench.play import run_play
from loadtest.bench.soak import run_soak
from loadtest.bench.walk import run_crowd, run_walk
from loadtest.errors import LoadError
from store.errors import StoreError

_SERVED = frozenset({"delivery", "transport", "shards", "matches", "match_turn_s"})
_GROUND = frozenset({"terrain", "world_size"})


class Workload(NamedTuple):
    run: Callable[[Load, Progress], Figures]
    players: int
    options: frozenset[str]
    """The fields of a Load that it heeds, besides `players`."""
    seconds: int = WINDOW_S


def _run_peer(peer: peers.Peer, load: Load, progress: Progress) -> Figures:
    progress(f"preparing {peer}, which the first time installs or compiles")
    peers.prepare(peer)
    progress(f"measuring {peer} with {load.players:,} players for {load.seconds} s")
    return {
        "players": load.players,
        "seconds": load.seconds,
        **asdict(peers.measure(peer, load.players, load.seconds)),
    }


_TIMED = frozenset({"seconds"})
WORKLOADS = {
    "walk": Workload(run_walk, 2000, _SERVED | _TIMED),
    "play": Workload(run_play, 5000, _SERVED | _TIMED),
    "crowd": Workload(run_crowd, 2000, _SERVED | _TIMED),
    "idle": Workload(run_idle, 10_000, _SERVED | _TIMED | _GROUND),
    "join": Workload(run_join, 10_000, _SERVED | _GROUND),
    "core": Workload(run_core, 5000, _TIMED | {"delivery"}),
    "overload": Workload(run_overload, 18_000, _SERVED | _TIMED),
    "soak": Workload(run_soak, 2000, _SERVED | _TIMED, seconds=1200),
    "stateview": Workload(partial(_run_peer, "stateview"), 1500, _TIMED),
    "handpacked": Workload(partial(_run_peer, "handpacked"), 2000, _TIMED),
    "floor": Workload(partial(_run_peer, "floor"), 2000, _TIMED),
}


def measure(workload: str, load: Load, progress: Progress) -> Figures:
    """Raises LoadError if the run cannot be made, or does not count."""
    try:
        return {"workload": workload} | WORKLOADS[workload].run(load, progress)
    except StoreError as error:
        raise LoadError(str(error)) from error
