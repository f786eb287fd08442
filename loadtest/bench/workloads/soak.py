"""`soak`: `play` for a long time, with players always leaving and coming back."""

import random
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import redis

from loadtest.bench.meter import REDIS_LIMIT_S, requiring_servers
from loadtest.bench.options import Options, Progress, Results
from loadtest.bench.player_pool import spread
from loadtest.bench.run import SETTLE_LIMIT_S, BenchRun
from loadtest.bench.workloads.play import WARM_UP_S, fighting_results, playing
from loadtest.errors import InvalidRun, LoadError
from protocol.greed import NAME
from store.keys import KEY_PREFIX

# Each sampled player's whole run is decoded in Python afterwards.
SAMPLED_PLAYERS = 8
LEAVING_SHARE_PER_S = 0.005
# Long enough for the land around a lone player to be evicted.
ABSENCE_S = 30
SAMPLES = 60
MIN_SECONDS = 4
MIN_PLAYERS = 2 * SAMPLED_PLAYERS


def run_soak(options: Options, progress: Progress) -> Results:
    if options.seconds < MIN_SECONDS or options.players < MIN_PLAYERS:
        raise LoadError(f"a soak needs at least {MIN_SECONDS} seconds and {MIN_PLAYERS} players")
    with (
        playing(options, progress, spread(SAMPLED_PLAYERS, options.players)) as run,
        ThreadPoolExecutor(1) as sampler,
    ):
        players, taken = run.players, list[Future[Results]]()
        first, last = run.step_through_window(WARM_UP_S, lambda: taken.extend(churn(run, sampler)))
        players.wait_for_logouts()
        present = options.players - len(players.offline)
        players.run_until(lambda: run.generator.stats()["playing"] == present, SETTLE_LIMIT_S)
        returns = players.logins - options.players
        if not (players.logouts and returns) or run.generator.stats()["playing"] != present:
            raise InvalidRun("players did not both leave and come back")
        run.check_world()
        samples = [sample.result() for sample in taken]
        return {
            **fighting_results(first.stats, last.stats),
            **run.results,
            "logouts": players.logouts,
            "logins": returns,
            **summarise(samples),
            "samples": samples,
        }


def churn(run: BenchRun, sampler: ThreadPoolExecutor) -> list[Future[Results]]:
    players, seconds, rng = run.players, run.options.seconds, random.Random(run.options.players)
    movable = [player for player in range(players.count) if player not in players.sampled]
    per_second = max(1, round(LEAVING_SHARE_PER_S * players.count))
    absence_s, period_s = min(ABSENCE_S, seconds // 2), max(1, seconds // SAMPLES)
    gone: deque[tuple[int, int]] = deque()
    samples, started = [], time.monotonic()
    for second in range(1, seconds + 1):
        leaving = [player for player in rng.sample(movable, per_second) if run.generator.is_playing(player)]
        players.log_out(leaving)
        gone.extend((second + absence_s, player) for player in leaving)
        while gone and gone[0][0] <= second and gone[0][1] in players.offline:
            players.log_in([gone.popleft()[1]])
        players.run_for(started + second - time.monotonic())
        if second % period_s == 0:
            samples.append(sampler.submit(_sample, run, second, run.generator.stats()["playing"]))
            # A world that has died need not be watched for the rest of the time.
            if len(samples) > 1 and samples[-2].done():
                samples[-2].result()
        if second % 60 == 0:
            run.progress(f"{second // 60} of {seconds / 60:.0f} minutes done")
    return samples


def _sample(run: BenchRun, at_s: int, playing: int) -> Results:
    with (
        requiring_servers(),
        redis.Redis.from_url(run.world.redis_url, socket_timeout=REDIS_LIMIT_S) as client,
    ):
        lengths = client.pipeline(transaction=False)
        for key in client.scan_iter(f"{KEY_PREFIX}game:{NAME}:journal:*", count=1000):
            lengths.xlen(key)
        entries = lengths.execute()
    return {
        "at_s": at_s,
        "playing": playing,
        "memory_mb_by_process": run.meter.memory_mb(),
        "journal_entries": sum(entries),
        "longest_journal": max(entries, default=0),
    }


def summarise(samples: list[Results]) -> Results:
    """Trends are least-squares slopes over the second half, once the players have spread and mixed."""
    late = samples[len(samples) // 2 :]
    minutes = [sample["at_s"] / 60 for sample in late]

    def per_minute(values: list[float]) -> float:
        return float(np.polyfit(minutes, values, 1)[0])

    memory = samples[-1]["memory_mb_by_process"]
    trends = {name: per_minute([each["memory_mb_by_process"][name] for each in late]) for name in memory}
    return {
        "memory_mb": sum(memory.values()),
        "memory_mb_by_process": memory,
        "memory_mb_per_minute": sum(trends.values()),
        "memory_mb_per_minute_by_process": trends,
        "journal_entries": samples[-1]["journal_entries"],
        "journal_entries_per_minute": per_minute([sample["journal_entries"] for sample in late]),
        "longest_journal": max(sample["longest_journal"] for sample in samples),
    }
