"""`overload`: a `walk` that more players come to than the world can carry, and then leave again."""

import time

import numpy as np
from numpy.typing import NDArray

from loadtest.bench.load import STEPS_PER_S, WARM_UP_S, Figures, Load, Progress
from loadtest.bench.players import DIALS_PER_SLICE, SAMPLES, spread
from loadtest.bench.readings import TICKS
from loadtest.bench.rig import SETTLE_LIMIT_S, Rig, Window, rigged
from loadtest.bench.validity import check_moves
from loadtest.bench.walk import open_ground

# Of all the players, those who are there before the rush and stay after it.
RESIDENT_SHARE = 0.25
ARRIVALS_PER_S = 2000
# The steps are stopped long before.
LONGEST_S = 86_400


def run_overload(load: Load, progress: Progress) -> Figures:
    residents = range(max(1, int(RESIDENT_SHARE * load.players)))
    visitors = range(len(residents), load.players)
    with rigged(load, open_ground(load.players), progress, spread(SAMPLES, len(residents))) as rig:
        players = rig.players
        rig.join(len(residents))
        rig.start_steps(LONGEST_S)
        players.run_for(WARM_UP_S)

        progress(f"{len(visitors):,} more players arrive, and stay for {load.seconds} s")
        players.may_be_turned_away = True
        for first in range(0, len(visitors), DIALS_PER_SLICE):
            players.log_in(visitors[first : first + DIALS_PER_SLICE])
            players.run_for(DIALS_PER_SLICE / ARRIVALS_PER_S)
        figures = {"residents": len(residents)} | _watch_rush(rig)

        progress(f"they leave, and the rest walk on for {load.seconds} s")
        left_at = time.monotonic()
        players.log_out(visitors)
        players.wait_for_logouts()
        players.run_until(lambda: _backlog(rig) <= STEPS_PER_S * len(residents), SETTLE_LIMIT_S)
        recovery_s = time.monotonic() - left_at
        players.run_for(WARM_UP_S)
        after = rig.watch(lambda: players.run_for(load.seconds))
        rig.finish_steps()
        check_moves(rig.generator)
        rig.check_world(walkers=residents)
        return (
            rig.figures
            | figures
            | {
                "logins_queued": len(players.queued),
                "logins_turned_away": len(players.turned_away),
                "recovery_s": recovery_s,
                "late_tick_share_after": rig.late_tick_share(after),
                "ticks_per_s_after": _ticks_per_s(rig, after),
                # The readings are by process id, and fail for one that has gone or been replaced.
                "processes_alive": len(after[1].cpu_s),
            }
        )


def _backlog(rig: Rig) -> int:
    stats = rig.generator.stats()
    return stats["due"] - stats["confirmed"]


def _ticks_per_s(rig: Rig, window: Window) -> float:
    first, last = window
    seconds = last.gateways_read_s[1] - first.gateways_read_s[1]
    return last.gateways.since(first.gateways)[TICKS] / rig.links / seconds


def _watch_rush(rig: Rig) -> Figures:
    """Evenness is judged among all who were playing when the window began."""
    generator = rig.generator
    playing = [player for player in range(rig.load.players) if generator.is_playing(player)]
    before = np.array([generator.latency_of(player) for player in playing])
    window = rig.watch(lambda: rig.players.run_for(rig.load.seconds), cool_down_s=0)
    steps, waited_us = (np.array([generator.latency_of(player) for player in playing]) - before).T
    waits_ms = waited_us / 1000 / np.maximum(steps, 1)
    first, last = window
    cpu_s = {name: used - first.cpu_s[name] for name, used in last.cpu_s.items()}
    seconds = last.at_s - first.at_s
    return {
        "seconds": seconds,
        "playing_at_peak": generator.stats()["playing"],
        "server_cpu_share": sum(cpu_s.values()) / seconds,
        "server_cpu_share_by_process": {name: used / seconds for name, used in cpu_s.items()},
        "load_cpu_share": (last.load_cpu_s - first.load_cpu_s) / seconds,
        "ticks_per_s": _ticks_per_s(rig, window),
        "late_tick_share": rig.late_tick_share(window),
        "steps_per_s_by_player": _range_of(steps / seconds),
        "turn_ms_by_player": _range_of(waits_ms),
    }


def _range_of(values: NDArray[np.float64]) -> dict[str, float]:
    shares = {"least": 0, "p1": 0.01, "median": 0.5, "p99": 0.99, "most": 1}
    return {name: float(np.quantile(values, share)) for name, share in shares.items()}
