"""The worst cases of GREED's world map, seasons and remembered values."""

from itertools import count, product

import msgpack

from core_ext.engine.engine import ZONE_SIDE
from loadtest.bench.worst.cost_meter import WorstCase
from loadtest.bench.worst.greed import LINE, Costs
from loadtest.bench.worst.greed_scenario import LEADER, STORE_REPLIES, Scenario
from protocol.greed import Verb, pack_place
from protocol.greed.limits import MAX_REMEMBERED_VALUES
from shard.games.greed.limits import MAX_MAP_SQUARES
from store.accounts.maps import ZoneMap
from store.limits import MAX_MAP_ZONES
from store.world.claims import Holder

SITES_TO_A_ZONE = 4


def _full_map() -> dict[str, ZoneMap]:
    """With as many squares as are sent without joining any."""
    squares, zones = b"".join(bytes((n, 255, 127)) for n in range(MAX_MAP_SQUARES // MAX_MAP_ZONES)), {}
    for x, y in product(range(0, 16 * ZONE_SIDE, ZONE_SIDE), repeat=2):
        sites = [(LEADER.name, x + number, y, 40) for number in range(SITES_TO_A_ZONE)]
        landmarks = msgpack.packb(((LEADER.name, x, y, 40, "highlands"), sites))
        zones[f"{x // ZONE_SIDE},{y // ZONE_SIDE}"] = ZoneMap(squares, landmarks)
    return zones


def _explore() -> Costs:
    return Scenario().repeat(Verb.EXPLORE)


def _show_map() -> Costs:
    STORE_REPLIES["read_map"] = _full_map()
    nearby = product(range(6 * ZONE_SIDE, 11 * ZONE_SIDE, ZONE_SIDE), repeat=2)
    STORE_REPLIES["read_holders"] = {
        pack_place(x + number, y): Holder(1, LEADER.name, 0, "", 0, False, 2**31)
        for x, y in nearby
        for number in range(SITES_TO_A_ZONE)
    }
    return Scenario().repeat(Verb.WORLD_MAP)


def _show_season() -> Costs:
    return Scenario().repeat(Verb.SEASON)


def _remember() -> Costs:
    scenario = Scenario()
    for key in range(MAX_REMEMBERED_VALUES):
        scenario.do(Verb.REMEMBER, text=f"{key}\n{LINE}")
    for number in count():
        yield scenario.do(Verb.REMEMBER, text=f"0\n{number % 10}{LINE[1:]}")


CASES = [
    WorstCase("explore", "nine squares", _explore),
    WorstCase("world_map", "of a whole world", _show_map),
    WorstCase("season", "full tables", _show_season),
    WorstCase("remember", "the longest values, with full lists", _remember),
]
