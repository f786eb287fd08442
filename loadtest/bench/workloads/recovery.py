"""`recovery`: the shard of a `play` is killed, and the players wait until it is back."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from loadtest.bench.meter import requiring_servers
from loadtest.bench.options import Options, Progress, Results
from loadtest.bench.player_pool import SLICE_S
from loadtest.bench.run import COOL_DOWN_S, BenchRun
from loadtest.bench.workloads.play import WARM_UP_S, fighting_results, playing
from loadtest.errors import InvalidRun
from loadtest.limits import MAX_RECOVERY_S
from loadtest.world import POLL_S, ThrowawayWorld
from store.world.presence import Process

# With the warm-up, past a whole round of checkpoints, so that there is as much to replay as there ever is.
RECOVERY_WINDOW_S = 60


def run_recovery(options: Options, progress: Progress) -> Results:
    with playing(options, progress) as run:
        first, last = run.measure_steps(WARM_UP_S, more_s=MAX_RECOVERY_S + COOL_DOWN_S)
        fighting = fighting_results(first.stats, last.stats)
        progress("killing the shard")
        recovery = _kill_and_wait(run)
        run.meter.find_processes()
        run.players.run_for(COOL_DOWN_S)
        run.finish_steps()
        run.check_world()
        return run.results | run.turn_latencies() | fighting | recovery


def _kill_and_wait(run: BenchRun) -> Results:
    """Only a command sent after the kill ends a player's wait, since the old shard may answer any other."""
    generator = run.generator
    (shard,) = run.meter.with_role("shard")
    sent = {player: generator.steps_sent(player) for player in range(run.players.count)}
    waits_s = []
    with requiring_servers(), ThreadPoolExecutor(1) as watcher:
        os.kill(shard.pid, signal.SIGKILL)
        killed_at = time.monotonic()
        restarted_at = watcher.submit(_wait_for_restart, run.world, shard, killed_at + MAX_RECOVERY_S)
        while sent:
            run.players.run_for(SLICE_S)
            waited_s = time.monotonic() - killed_at
            if waited_s > MAX_RECOVERY_S:
                raise InvalidRun(f"{len(sent)} players still waited {MAX_RECOVERY_S} s after the kill")
            for player, steps in [*sent.items()]:
                if generator.steps_confirmed(player) > steps:
                    waits_s.append(waited_s)
                    del sent[player]
                elif generator.is_wrecked(player):
                    del sent[player]
        restart_s = restarted_at.result() - killed_at
    if not waits_s:
        raise InvalidRun("every mech was a wreck")
    return {
        "recovery_s": max(waits_s),
        "recovery_p50_s": float(np.median(waits_s)),
        "restart_s": restart_s,
        "players_recovered": len(waits_s),
    }


def _wait_for_restart(world: ThrowawayWorld, shard: Process, deadline: float) -> float:
    """When another process has announced itself under its id, which it does before it reads any zone."""
    while time.monotonic() < deadline:
        if any(each.id == shard.id and each.pid != shard.pid for each in world.processes()):
            return time.monotonic()
        time.sleep(POLL_S)
    raise InvalidRun("the shard was not restarted")
