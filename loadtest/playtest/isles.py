"""Computer players of Isles of Drought against each other, to measure the balance of races and the pace."""

import multiprocessing
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from pydantic import BaseModel

from protocol.isles import Settings
from shard.games.isles.computer import orders_for
from shard.games.isles.content import Content, load_content
from shard.games.isles.rules import new_world, resolve

SETTINGS = Settings(size="small")


@dataclass(frozen=True)
class Pairing:
    seed: int
    races: tuple[str, ...]
    settings: Settings = SETTINGS


@dataclass(frozen=True)
class MatchResult:
    races: tuple[str, ...]
    is_finished: bool
    is_conquest: bool
    winner: int | None
    turns: int
    castles_ruined: int
    orders: Counter[str]
    cpu_s: float


class BalanceSummary(BaseModel):
    matches: int
    finished: int
    by_conquest: int
    draws: int
    first_seat_wins: int
    median_turns: float
    turns_10th_percentile: int
    turns_90th_percentile: int
    castles_ruined_per_match: float
    cpu_ms_per_turn: float
    played: dict[str, int]
    win_rate: dict[str, float]
    """From 0 to 1, of the matches that a race played. A draw is not a win."""
    orders: dict[str, int]
    """How often each kind of order, each power and each spell was given."""


@cache
def _content() -> Content:
    return load_content()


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
    world = new_world(content, pairing.settings, pairing.seed, pairing.races)
    seats = range(len(pairing.races))
    given: Counter[str] = Counter()
    for _ in range(pairing.settings.turn_limit):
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


def play_all(drawn: Sequence[Pairing], jobs: int) -> Iterator[MatchResult]:
    if jobs == 1:
        yield from map(play, drawn)
    else:
        with multiprocessing.get_context("spawn").Pool(jobs) as pool:
            yield from pool.imap(play, drawn, chunksize=5)


def summarise(results: Sequence[MatchResult]) -> BalanceSummary:
    played = Counter(race for result in results for race in result.races)
    wins = Counter(result.races[result.winner] for result in results if result.winner is not None)
    races = [race for race in _content().playable if played[race]]
    turns = sorted(result.turns for result in results)
    return BalanceSummary(
        matches=len(results),
        finished=sum(result.is_finished for result in results),
        by_conquest=sum(result.is_conquest for result in results),
        draws=sum(result.is_finished and result.winner is None for result in results),
        first_seat_wins=sum(result.winner == 0 for result in results),
        median_turns=statistics.median(turns),
        turns_10th_percentile=turns[len(turns) // 10],
        turns_90th_percentile=turns[len(turns) * 9 // 10],
        castles_ruined_per_match=round(statistics.fmean(result.castles_ruined for result in results), 2),
        cpu_ms_per_turn=round(1000 * sum(result.cpu_s for result in results) / sum(turns), 2),
        played={race: played[race] for race in races},
        win_rate={race: round(wins[race] / played[race], 3) for race in races},
        orders=dict(sorted(sum((result.orders for result in results), Counter[str]()).items())),
    )
