"""`walk` and `crowd`: players take random steps on open ground."""

import math

from loadtest.bench.options import Options, Progress, Results
from loadtest.bench.run import start_run
from loadtest.bench.validity import check_moves
from loadtest.errors import LoadError
from loadtest.limits import CROWD_SIZE, MAX_CROWD
from shard.games.greed.limits import MIN_WORLD_SIZE

TILES_PER_PLAYER = 64


def open_world(players: int) -> dict[str, object]:
    side = round(math.sqrt(TILES_PER_PLAYER * players))
    return {"terrain": "open", "world_size": max(MIN_WORLD_SIZE, side)}


def run_walk(options: Options, progress: Progress) -> Results:
    return _walk(options, open_world(options.players), progress)


def run_crowd(options: Options, progress: Progress) -> Results:
    if options.players > MAX_CROWD:
        raise LoadError(f"a crowd has room for at most {MAX_CROWD:,} players")
    return _walk(options, {"terrain": "open", "world_size": CROWD_SIZE}, progress)


def _walk(options: Options, world_settings: dict[str, object], progress: Progress) -> Results:
    with start_run(options, world_settings, progress) as run:
        run.join()
        run.step_through_window()
        check_moves(run.generator)
        run.check_world(walkers=range(options.players))
        return run.results | {"moves_blocked": run.generator.stats()["blocked"]}
