"""The worst cases of a holding: the largest site, with every improvement and a full garrison."""

from collections.abc import Callable
from functools import partial
from typing import Any

from loadtest.bench.worst.cost_meter import Cost, WorstCase
from loadtest.bench.worst.greed import EAST, WEST, Costs
from loadtest.bench.worst.greed_scenario import BO, LEADER, PLAIN, Scenario, units
from protocol.greed import Kind, Outcome, Verb, pack_place
from protocol.greed.limits import HOLDING_RADIUS, MAX_CARRIED
from protocol.greed.notices import Report
from shard.games.greed.content.blueprints import Blueprint
from shard.games.greed.limits import MAX_HOLDING_REPORTS, MAX_LOGGED_FALLEN, MAX_STORE_UNITS
from shard.games.greed.worldgen.geometry import Box
from shard.games.greed.worldgen.land import HoldingSite

X, Y = PLAIN[0] + 1, PLAIN[1]
SITE = HoldingSite("war_plant", "War Plant", X, Y, 30, Box(X, Y, X, Y).grown(HOLDING_RADIUS - 1))
DEFENDER: Blueprint = 0, {"kind": Kind.UNIT, "base": "buggy", "turret": "machine_gun", "level": 1}
WALL: Blueprint = 0, {"kind": Kind.UNIT, "base": "wall", "level": 1}


class Held(Scenario):
    """Ada holds the flag east of her. One post is free, and the last tier of one improvement is unbought."""

    def __init__(self) -> None:
        super().__init__(PLAIN)
        assert self.content.holdings
        self.settings = settings = self.content.holdings
        land: Any = self.game.land
        land.holding_sites = lambda x, y: [SITE]
        self.flag = self.build_trigger("flag")
        self.do(Verb.MOVE, EAST, expected=Outcome.TRIGGERED)
        rows = settings.improvements
        *bought, self.unbought = (key for key, row in rows.items() for _ in range(row.tiers))
        for key in bought:
            self.do_at_once(Verb.IMPROVE, self.flag, text=key)
        posted = settings.max_posted + sum(row.posted * row.tiers for row in rows.values())
        reserve = settings.max_reserve + sum(row.reserve * row.tiers for row in rows.values())
        # The first stands beside the tile east of the flag, and the rest out of range of it.
        far = (pack_place(X - 12, Y - 7 + row) for row in range(posted - 1))
        *posts, self.free_post = pack_place(X + 2, Y), *far
        posts += [0] * reserve
        for unit, post in zip(self.fill([DEFENDER] * len(posts)), posts, strict=True):
            self.do_at_once(Verb.STATION, self.flag, unit, post)

    def pass_days(self, days: float) -> None:
        self.meter.unix_s += int(days * self.settings.day_s)
        self.meter.rest()


def _anew(script: Callable[[Held], Cost]) -> Costs:
    while True:
        yield script(Held())


def _show() -> Costs:
    held = Held()
    held.pass_days(2)
    return held.repeat(Verb.HOLDING, held.flag)


def _station_and_relieve(measured: Verb) -> Costs:
    held = Held()
    wall, *_ = held.fill([WALL, *units(MAX_CARRIED - 1)])
    while True:
        stationing = held.do(Verb.STATION, held.flag, wall, held.free_post)
        relief = held.do(Verb.RELIEVE, held.flag, wall)
        yield stationing if measured == Verb.STATION else relief


def _collect(held: Held) -> Cost:
    held.fill(units(MAX_CARRIED - MAX_STORE_UNITS))
    held.do(Verb.PAY_UPKEEP, held.flag, 2)
    held.pass_days(2)
    return held.do(Verb.COLLECT_STORE, held.flag)


def _improve(held: Held) -> Cost:
    return held.do(Verb.IMPROVE, held.flag, text=held.unbought)


def _pay(held: Held) -> Cost:
    return held.do(Verb.PAY_UPKEEP, held.flag, 1)


def _abandon(held: Held) -> Cost:
    held.fill(units(MAX_CARRIED - MAX_STORE_UNITS))
    return held.do(Verb.ABANDON, X, Y)


def _raid(held: Held) -> Cost:
    held.pass_days(1)
    held.add_players([(X + 3, Y)])
    held.max_out(BO)
    return held.do(Verb.MOVE, WEST, expected=Outcome.ATTACKED, account=BO)


def _read_reports() -> Costs:
    scenario, names = Scenario(), [LEADER.name] * MAX_LOGGED_FALLEN
    progress = scenario.game.progress.load(scenario.ada)
    report = Report("captured", 2**31, SITE.name, (X, Y), " ".join(names), LEADER.name, names, names)
    progress.reports = [report] * MAX_HOLDING_REPORTS
    while True:
        progress.unread_reports = 1
        scenario.game.progress.save(scenario.ada, progress)
        yield scenario.do(Verb.READ_REPORTS)


CASES = [
    WorstCase("holding", "a full garrison and store", _show),
    WorstCase("station", "a wall, from a full hold", partial(_station_and_relieve, Verb.STATION)),
    WorstCase("relieve", "into a full hold", partial(_station_and_relieve, Verb.RELIEVE)),
    WorstCase("collect_store", "a full store, into a full hold", partial(_anew, _collect)),
    WorstCase("improve", "with a full garrison", partial(_anew, _improve)),
    WorstCase("pay_upkeep", "with a full garrison", partial(_anew, _pay)),
    WorstCase("abandon", "a full garrison, back into a full hold", partial(_anew, _abandon)),
    WorstCase("move", "the first blow of a raid on a full garrison", partial(_anew, _raid)),
    WorstCase("read_reports", "the most and the longest", _read_reports),
]
