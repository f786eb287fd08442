"""Everything that can be measured, by name."""

import gc
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from loadtest.bench.options import WINDOW_S, Options, Progress, Results
from loadtest.bench.peers.run import run_peer
from loadtest.bench.workloads.capacity import find_capacity
from loadtest.bench.workloads.core import run_core
from loadtest.bench.workloads.idle import run_idle, run_join
from loadtest.bench.workloads.overload import run_overload
from loadtest.bench.workloads.play import run_play, try_play
from loadtest.bench.workloads.recovery import RECOVERY_WINDOW_S, run_recovery
from loadtest.bench.workloads.soak import run_soak
from loadtest.bench.workloads.walk import run_crowd, run_walk
from loadtest.errors import LoadError
from store.errors import StoreError

_SERVED = frozenset({"delivery", "transport", "shards", "matches", "match_turn_s"})
_TIMED = frozenset({"seconds"})
_WORLD = frozenset({"terrain", "world_size"})


class Workload(NamedTuple):
    run: Callable[[Options, Progress], Results]
    players: int
    flags: frozenset[str]
    """The fields of `Options` that it uses, besides `players`."""
    seconds: int = WINDOW_S


WORKLOADS = {
    "walk": Workload(run_walk, 2000, _SERVED | _TIMED),
    "play": Workload(run_play, 5000, _SERVED | _TIMED),
    "recovery": Workload(run_recovery, 5000, _TIMED | {"delivery", "transport"}, RECOVERY_WINDOW_S),
    "play-capacity": Workload(partial(find_capacity, try_play), 5000, _SERVED | _TIMED),
    "walk-capacity": Workload(partial(find_capacity, run_walk), 15_000, _SERVED | _TIMED),
    "crowd": Workload(run_crowd, 2000, _SERVED | _TIMED),
    "idle": Workload(run_idle, 10_000, _SERVED | _TIMED | _WORLD),
    "join": Workload(run_join, 10_000, _SERVED | _WORLD),
    "core": Workload(run_core, 5000, _TIMED | {"delivery"}),
    "overload": Workload(run_overload, 18_000, _SERVED | _TIMED),
    "soak": Workload(run_soak, 2000, _SERVED | _TIMED, seconds=1200),
    "stateview": Workload(partial(run_peer, "stateview"), 1500, _TIMED),
    "handpacked": Workload(partial(run_peer, "handpacked"), 2000, _TIMED),
    "floor": Workload(partial(run_peer, "floor"), 2000, _TIMED),
}


def measure(workload: str, options: Options, progress: Progress) -> Results:
    """Raises LoadError if the run cannot be made, or does not count."""
    # A collection would stall the players inside the window, and takes a quarter of an audit's time.
    gc.disable()
    try:
        return {"workload": workload} | WORKLOADS[workload].run(options, progress)
    except StoreError as error:
        raise LoadError(str(error)) from error
    finally:
        gc.enable()
