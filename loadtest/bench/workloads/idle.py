"""`idle` and `join`: what it costs to hold players, and to let them all in."""

import time

from loadtest.bench.meter import Window
from loadtest.bench.options import WARM_UP_S, Options, Progress, Results
from loadtest.bench.run import start_run
from loadtest.bench.workloads.populated_world import SEED
from loadtest.bench.workloads.walk import open_world
from loadtest.errors import InvalidRun
from shard.games.greed.limits import DEFAULT_WORLD_SIZE

PLAYERS = "tessera_shard_players"


def _world_settings(options: Options) -> dict[str, object]:
    world_settings = open_world(options.players)
    if options.terrain == "wild":
        world_settings = {"terrain": "wild", "world_size": DEFAULT_WORLD_SIZE, "seed": SEED}
    return world_settings | ({"world_size": options.world_size} if options.world_size else {})


def run_idle(options: Options, progress: Progress) -> Results:
    with start_run(options, _world_settings(options), progress) as run:
        empty = sum(run.meter.resident_bytes().values())
        run.join()
        progress(f"warming up for {WARM_UP_S} s, then measuring for {options.seconds} s")
        run.players.run_for(WARM_UP_S)
        window = run.measure_window(lambda: run.players.run_for(options.seconds), cool_down_s=0)
        run.record_cost(window)
        memory = run.meter.resident_bytes()
        progress("checking players and views")
        if (held := min(reading.shards[PLAYERS] for reading in window)) != options.players:
            raise InvalidRun(f"the shards held {held:.0f} of the {options.players} players")
        run.check_world(walkers=range(options.players))
        return run.results | {
            "memory_mb": sum(memory.values()) / 1e6,
            "memory_mb_by_process": {name: size / 1e6 for name, size in memory.items()},
            "memory_kb_per_player": sum(memory.values()) / 1e3 / options.players,
            "added_memory_kb_per_player": (sum(memory.values()) - empty) / 1e3 / options.players,
        }


def run_join(options: Options, progress: Progress) -> Results:
    with start_run(options, _world_settings(options), progress) as run:
        players = run.players
        run.join()
        progress("logging them out")
        players.log_out(range(options.players))
        players.wait_for_logouts()
        players.run_for(2 * run.tick_s)
        players.queued.clear()
        first = run.meter.read()
        if held := first.shards[PLAYERS]:
            raise InvalidRun(f"{held:.0f} players were still in the world after logging out")
        progress("logging them all in at once")
        started = time.monotonic()
        players.join(at_once=True)
        join_s = time.monotonic() - started
        cpu_s = Window(first, run.meter.read()).cpu_s
        progress("checking players and views")
        run.check_world(walkers=range(options.players))
        return run.results | {
            "join_s": join_s,
            "logins_queued": len(players.queued),
            "cpu_us_per_login": 1e6 * sum(cpu_s.values()) / options.players,
            "cpu_us_per_login_by_process": {
                name: 1e6 * used / options.players for name, used in cpu_s.items()
            },
        }
