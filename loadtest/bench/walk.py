"""`walk` and `crowd`: players take random steps on open ground."""

import math

from loadtest.bench.load import Figures, Load, Progress
from loadtest.bench.rig import rigged
from loadtest.bench.validity import check_moves
from loadtest.errors import LoadError

TILES_PER_PLAYER = 64
MIN_WORLD_SIZE = 16
CROWD_SIZE = 64
MAX_CROWD = CROWD_SIZE**2 * 3 // 4


def open_ground(players: int) -> dict[str, object]:
    side = round(math.sqrt(TILES_PER_PLAYER * players))
    return {"terrain": "open", "world_size": max(MIN_WORLD_SIZE, side)}


def run_walk(load: Load, progress: Progress) -> Figures:
    return _walk(load, open_ground(load.players), progress)


def run_crowd(load: Load, progress: Progress) -> Figures:
    if load.players > MAX_CROWD:
        raise LoadError(f"a crowd has room for at most {MAX_CROWD:,} players")
    return _walk(load, {"terrain": "open", "world_size": CROWD_SIZE}, progress)


def _walk(load: Load, ground: dict[str, object], progress: Progress) -> Figures:
    with rigged(load, ground, progress) as rig:
        rig.join()
        rig.step_through_window()
        check_moves(rig.generator)
        rig.check_world(walkers=range(load.players))
        return rig.figures | {"moves_blocked": rig.generator.stats()["blocked"]}
