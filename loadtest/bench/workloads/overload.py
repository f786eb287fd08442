"""`overload`: a `walk` that more players come to than the world can carry, and then leave again."""

import time

import numpy as np
from numpy.typing import NDArray

from loadtest.bench.meter import TICKS, Window
from loadtest.bench.options import STEPS_PER_S, WARM_UP_S, Options, Progress, Results
from loadtest.bench.player_pool import CONNECTS_PER_SLICE, SAMPLES, spread
from loadtest.bench.run import SETTLE_LIMIT_S, BenchRun, start_run
from loadtest.bench.validity import check_moves
from loadtest.bench.workloads.walk import open_world

# Of all the players, those who are there before the rush and stay after it.
RESIDENT_SHARE = 0.25
ARRIVALS_PER_S = 2000
# The steps are stopped long before.
LONGEST_S = 86_400


def run_overload(options: Options, progress: Progress) -> Results:
    residents = range(max(1, int(RESIDENT_SHARE * options.players)))
    visitors = range(len(residents), options.players)
    with start_run(options, open_world(options.players), progress, spread(SAMPLES, len(residents))) as run:
        players = run.players
        run.join(len(residents))
        run.start_steps(LONGEST_S)
        players.run_for(WARM_UP_S)

        progress(f"{len(visitors):,} more players arrive, and stay for {options.seconds} s")
        players.may_be_rejected = True
        for first in range(0, len(visitors), CONNECTS_PER_SLICE):
            players.log_in(visitors[first : first + CONNECTS_PER_SLICE])
            players.run_for(CONNECTS_PER_SLICE / ARRIVALS_PER_S)
        run.results |= {"residents": len(residents)} | _measure_rush(run)

        progress(f"they leave, and the rest walk on for {options.seconds} s")
        left_at = time.monotonic()
        players.log_out(visitors)
        players.wait_for_logouts()
        players.run_until(lambda: _backlog(run) <= STEPS_PER_S * len(residents), SETTLE_LIMIT_S)
        recovery_s = time.monotonic() - left_at
        players.run_for(WARM_UP_S)
        after = run.measure_window(lambda: players.run_for(options.seconds))
        run.finish_steps()
        check_moves(run.generator)
        run.check_world(walkers=residents)
        return run.results | {
            "logins_queued": len(players.queued),
            "logins_turned_away": len(players.rejected),
            "recovery_s": recovery_s,
            "late_tick_share_after": run.late_tick_share(after),
            "ticks_per_s_after": _ticks_per_s(run, after),
            # The readings are by process id, and fail for one that has gone or been replaced.
            "processes_alive": len(after.last.cpu_s),
        }


def _backlog(run: BenchRun) -> int:
    stats = run.generator.stats()
    return stats["due"] - stats["confirmed"]


def _ticks_per_s(run: BenchRun, window: Window) -> float:
    first, last = window
    seconds = last.gateways_read_s[1] - first.gateways_read_s[1]
    return last.gateways.since(first.gateways)[TICKS] / run.links / seconds


def _measure_rush(run: BenchRun) -> Results:
    """Evenness is judged among all who were playing when the window began."""
    generator = run.generator
    playing = [player for player in range(run.options.players) if generator.is_playing(player)]
    before = np.array([generator.latency_of(player) for player in playing])
    window = run.measure_window(lambda: run.players.run_for(run.options.seconds), cool_down_s=0)
    steps, waited_us = (np.array([generator.latency_of(player) for player in playing]) - before).T
    waits_ms = waited_us / 1000 / np.maximum(steps, 1)
    seconds = window.seconds
    return {
        **window.cpu_shares(),
        "playing_at_peak": generator.stats()["playing"],
        "server_cpu_share_by_process": {name: used / seconds for name, used in window.cpu_s.items()},
        "ticks_per_s": _ticks_per_s(run, window),
        "late_tick_share": run.late_tick_share(window),
        "steps_per_s_by_player": _range_of(steps / seconds),
        "turn_ms_by_player": _range_of(waits_ms),
    }


def _range_of(values: NDArray[np.float64]) -> dict[str, float]:
    shares = {"least": 0, "p1": 0.01, "median": 0.5, "p99": 0.99, "most": 1}
    return {name: float(np.quantile(values, share)) for name, share in shares.items()}
