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
class Fixture:
    seed: int
    races: tuple[str, ...]
    settings: Settings = SETTINGS


@dataclass(frozen=True)
class Outcome:
    races: tuple[str, ...]
    is_finished: bool
    is_conquest: bool
    winner: int | None
    turns: int
    castles_ruined: int
    orders: Counter[str]
    cpu_s: float


class Figures(BaseModel):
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


def fixtures(matches: int, seed: int) -> list[Fixture]:
    """Rounds in which every race meets every other once, on a new map each time."""
    chance = random.Random(seed)
    pairs = list(combinations(_content().playable, 2))
    drawn: list[Fixture] = []
    while len(drawn) < matches:
        chance.shuffle(pairs)
        drawn += [Fixture(chance.getrandbits(128), tuple(chance.sample(pair, 2))) for pair in pairs]
    return drawn[:matches]


def play(fixture: Fixture) -> Outcome:
    content, started = _content(), time.process_time()
    world = new_world(content, fixture.settings, fixture.seed, fixture.races)
    seats = range(len(fixture.races))
    given: Counter[str] = Counter()
    for _ in range(fixture.settings.turn_limit):
        orders = {seat: orders_for(content, world, seat) for seat in seats}
        for order in (order for listed in orders.values() for order in listed):
            detail = world.armies[order.army or 0].race if order.kind == "power" else order.spell
            given[f"{order.kind}:{detail}" if detail else order.kind] += 1
        resolve(content, world, orders)
        if world.ending:
            break
    return Outcome(
        races=fixture.races,
        is_finished=world.ending is not None,
        is_conquest=sum(not world.is_out(seat) for seat in seats) == 1,
        winner=world.ending.winner if world.ending else None,
        turns=world.turn,
        castles_ruined=sum(region.node != "castle" for region in world.regions),
        orders=given,
        cpu_s=time.process_time() - started,
    )


def play_all(drawn: Sequence[Fixture], jobs: int) -> Iterator[Outcome]:
    if jobs == 1:
        yield from map(play, drawn)
    else:
        with multiprocessing.get_context("spawn").Pool(jobs) as pool:
            yield from pool.imap(play, drawn, chunksize=5)


def figures_of(outcomes: Sequence[Outcome]) -> Figures:
    played = Counter(race for outcome in outcomes for race in outcome.races)
    wins = Counter(outcome.races[outcome.winner] for outcome in outcomes if outcome.winner is not None)
    races = [race for race in _content().playable if played[race]]
    turns = sorted(outcome.turns for outcome in outcomes)
    return Figures(
        matches=len(outcomes),
        finished=sum(outcome.is_finished for outcome in outcomes),
        by_conquest=sum(outcome.is_conquest for outcome in outcomes),
        draws=sum(outcome.is_finished and outcome.winner is None for outcome in outcomes),
        first_seat_wins=sum(outcome.winner == 0 for outcome in outcomes),
        median_turns=statistics.median(turns),
        turns_10th_percentile=turns[len(turns) // 10],
        turns_90th_percentile=turns[len(turns) * 9 // 10],
        castles_ruined_per_match=round(statistics.fmean(outcome.castles_ruined for outcome in outcomes), 2),
        cpu_ms_per_turn=round(1000 * sum(outcome.cpu_s for outcome in outcomes) / sum(turns), 2),
        played={race: played[race] for race in races},
        win_rate={race: round(wins[race] / played[race], 3) for race in races},
        orders=dict(sorted(sum((outcome.orders for outcome in outcomes), Counter[str]()).items())),
    )
