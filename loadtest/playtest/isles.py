"""Computer players of Isles of Drought against each other, to measure the balance of races and the pace."""

import multiprocessing
import os
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from protocol.isles import Settings
from shard.games.isles.computer import orders_for
from shard.games.isles.content import load_content
from shard.games.isles.rules import new_world, resolve

SETTINGS = Settings(size="small")
# Fewer are done before another process has started.
MATCHES_PER_JOB = 20

_content = cache(load_content)


class Pairing(NamedTuple):
    seed: int
    races: tuple[str, ...]


class MatchResult(NamedTuple):
    races: tuple[str, ...]
    is_finished: bool
    is_conquest: bool
    winner: int | None
    turns: int
    castles_ruined: int
    orders: Counter[str]
    cpu_s: float


def pairings(matches: int, seed: int) -> list[Pairing]:
    """Rounds in which every race meets every other once, on a new map each time."""
    rng = random.Random(seed)
    pairs = list(combinations(_content().playable, 2))
    drawn: list[Pairing] = []
    while len(drawn) < matches:
        rng.shuffle(pairs)
        drawn += [Pairing(rng.getrandbits(128), tuple(rng.sample(pair, 2))) for pair in pairs]
    return drawn[:matches]


def play(pairing: Pairing) -> MatchResult:
    content, started = _content(), time.process_time()
    world = new_world(content, SETTINGS, pairing.seed, pairing.races)
    seats = range(len(pairing.races))
    given: Counter[str] = Counter()
    for _ in range(SETTINGS.turn_limit):
        orders = {seat: orders_for(content, world, seat) for seat in seats}
        for order in (order for listed in orders.values() for order in listed):
            detail = world.armies[order.army or 0].race if order.kind == "power" else order.spell
            given[f"{order.kind}:{detail}" if detail else order.kind] += 1
        resolve(content, world, orders)
        if world.ending:
            break
    return MatchResult(
        races=pairing.races,
        is_finished=world.ending is not None,
        is_conquest=sum(not world.is_out(seat) for seat in seats) == 1,
        winner=world.ending.winner if world.ending else None,
        turns=world.turn,
        castles_ruined=sum(region.node != "castle" for region in world.regions),
        orders=given,
        cpu_s=time.process_time() - started,
    )


def play_all(drawn: Sequence[Pairing]) -> Iterator[MatchResult]:
    if (jobs := min(os.cpu_count() or 1, len(drawn) // MATCHES_PER_JOB)) <= 1:
        yield from map(play, drawn)
    else:
        with multiprocessing.get_context("spawn").Pool(jobs) as pool:
            yield from pool.imap(play, drawn, chunksize=5)


def summarise(results: Sequence[MatchResult]) -> dict[str, Any]:
    played = Counter(race for result in results for race in result.races)
    wins = Counter(result.races[result.winner] for result in results if result.winner is not None)
    races = [race for race in _content().playable if played[race]]
    turns = sorted(result.turns for result in results)
    return {
        "matches": len(results),
        "finished": sum(result.is_finished for result in results),
        "by_conquest": sum(result.is_conquest for result in results),
        "draws": sum(result.is_finished and result.winner is None for result in results),
        "first_seat_wins": sum(result.winner == 0 for result in results),
        "median_turns": float(statistics.median(turns)),
        "turns_10th_percentile": turns[len(turns) // 10],
        "turns_90th_percentile": turns[len(turns) * 9 // 10],
        "castles_ruined_per_match": round(statistics.fmean(result.castles_ruined for result in results), 2),
        "cpu_ms_per_turn": round(1000 * sum(result.cpu_s for result in results) / sum(turns), 2),
        "played": {race: played[race] for race in races},
        # A draw counts as played, and not as won.
        "win_rate": {race: round(wins[race] / played[race], 3) for race in races},
        # By kind of order, power and spell.
        "orders": dict(sorted(sum((result.orders for result in results), Counter[str]()).items())),
    }
