"""`idle` and `join`: what it costs to hold players, and to let them all in."""

import time

from loadtest.bench.meter import PLAYERS, Window
from loadtest.bench.options import WARM_UP_S, Options, Progress, Results
from loadtest.bench.run import start_run
from loadtest.bench.workloads.populated_world import WORLD_SETTINGS
from loadtest.bench.workloads.walk import open_world
from loadtest.errors import InvalidRun


def _world_settings(options: Options) -> dict[str, object]:
    world_settings = WORLD_SETTINGS if options.terrain == "wild" else open_world(options.players)
    return world_settings | ({"world_size": options.world_size} if options.world_size else {})


def run_idle(options: Options, progress: Progress) -> Results:
    with start_run(options, _world_settings(options), progress) as run:
        empty_mb = sum(run.meter.memory_mb().values())
        run.join()
        progress(f"warming up for {WARM_UP_S} s, then measuring for {options.seconds} s")
        run.players.run_for(WARM_UP_S)
        window = run.measure_window(lambda: run.players.run_for(options.seconds), cool_down_s=0)
        run.record_cost(window)
        memory_mb = run.results["memory_mb"]
        progress("checking players and views")
        if (held := min(reading.shards[PLAYERS] for reading in window)) != options.players:
            raise InvalidRun(f"the shards held {held:.0f} of the {options.players} players")
        run.check_world(walkers=range(options.players))
        return run.results | {
            "memory_kb_per_player": 1e3 * memory_mb / options.players,
            "added_memory_kb_per_player": 1e3 * (memory_mb - empty_mb) / options.players,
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
        cpu_us = Window(first, run.meter.read()).cpu_us_per(options.players)
        progress("checking players and views")
        run.check_world(walkers=range(options.players))
        return run.results | {
            "join_s": join_s,
            "logins_queued": len(players.queued),
            "cpu_us_per_login": sum(cpu_us.values()),
            "cpu_us_per_login_by_process": cpu_us,
        }
