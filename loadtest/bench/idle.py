"""`idle` and `join`: what it costs to hold players, and to let them all in."""

import time

from loadtest.bench.load import WARM_UP_S, Figures, Load, Progress
from loadtest.bench.rig import rigged
from loadtest.bench.settlement import SEED
from loadtest.bench.walk import open_ground
from loadtest.errors import InvalidRun
from shard.games.greed.limits import DEFAULT_WORLD_SIZE

PLAYERS = "tessera_shard_players"


def _ground(load: Load) -> dict[str, object]:
    ground = open_ground(load.players)
    if load.terrain == "wild":
        ground = {"terrain": "wild", "world_size": DEFAULT_WORLD_SIZE, "seed": SEED}
    return ground | ({"world_size": load.world_size} if load.world_size else {})


def run_idle(load: Load, progress: Progress) -> Figures:
    with rigged(load, _ground(load), progress) as rig:
        empty = sum(rig.meter.resident_bytes().values())
        rig.join()
        progress(f"warming up for {WARM_UP_S} s, then measuring for {load.seconds} s")
        rig.players.run_for(WARM_UP_S)
        window = rig.watch(lambda: rig.players.run_for(load.seconds), cool_down_s=0)
        rig.note_cost(window)
        memory = rig.meter.resident_bytes()
        progress("checking players and views")
        if (held := min(reading.shards[PLAYERS] for reading in window)) != load.players:
            raise InvalidRun(f"the shards held {held:.0f} of the {load.players} players")
        rig.check_world(walkers=range(load.players))
        return rig.figures | {
            "memory_mb": sum(memory.values()) / 1e6,
            "memory_mb_by_process": {name: size / 1e6 for name, size in memory.items()},
            "memory_kb_per_player": sum(memory.values()) / 1e3 / load.players,
            "added_memory_kb_per_player": (sum(memory.values()) - empty) / 1e3 / load.players,
        }


def run_join(load: Load, progress: Progress) -> Figures:
    with rigged(load, _ground(load), progress) as rig:
        players = rig.players
        rig.join()
        progress("logging them out")
        players.log_out(range(load.players))
        players.wait_for_logouts()
        players.run_for(2 * rig.tick_s)
        players.queued.clear()
        first = rig.meter.read()
        if held := first.shards[PLAYERS]:
            raise InvalidRun(f"{held:.0f} players were still in the world after logging out")
        progress("logging them all in at once")
        started = time.monotonic()
        players.join(at_once=True)
        join_s = time.monotonic() - started
        cpu_s = {name: used - first.cpu_s[name] for name, used in rig.meter.read().cpu_s.items()}
        progress("checking players and views")
        rig.check_world(walkers=range(load.players))
        return rig.figures | {
            "join_s": join_s,
            "logins_queued": len(players.queued),
            "cpu_us_per_login": 1e6 * sum(cpu_s.values()) / load.players,
            "cpu_us_per_login_by_process": {name: 1e6 * used / load.players for name, used in cpu_s.items()},
        }
