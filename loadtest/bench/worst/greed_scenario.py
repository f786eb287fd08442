"""Players with all that GREED lets them have, on a flat village green and the plain east of it."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.results import EntityInfo
from loadtest.bench.worst.cost_meter import TICK_MS, Cost, CostMeter
from protocol.greed import Kind, Outcome, Verb, pack_place
from protocol.greed.limits import MAX_CARRIED, MAX_IGNORED, MAX_PARTY
from protocol.limits import MAX_NAME_CHARACTERS
from protocol.packing import varint
from protocol.view import OFFSETS
from shard.games.greed.content import load_content
from shard.games.greed.content.blueprints import Blueprint
from shard.games.greed.game import Greed
from shard.games.greed.limits import (
    DEFAULT_WORLD_SIZE,
    HALL_OF_FAME_ROWS,
    LEADERBOARD_ROWS,
    MAX_OPENED_CHESTS,
    MAX_TELEPORTERS,
)
from shard.games.greed.rules.progress import Progress
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.geometry import tile_positions
from shard.games.greed.worldgen.land import ChunkPlan, Land
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.messages import Join
from shard.grid.zone_ids import zone_at
from store.accounts import groups, rankings
from store.world.commits import Message
from store.world.seasons import Standings, Winners

PLAN = WorldPlan(seed=1, size=DEFAULT_WORLD_SIZE)
PLAIN_FROM_X = 2176
GREEN = 2100, 2150
# The last tile of a chunk.
PLAIN = 2239, 2150
ADA, BO = 1, 2
LEADER = rankings.Row(1, "\U00020000" * MAX_NAME_CHARACTERS, 10**9)
_LEADERS = [LEADER] * LEADERBOARD_ROWS
STORE_REPLIES = {
    "send_by_name": "Bo",
    "read_memberships": {},
    "read_groups": {ADA: groups.Group(1, [groups.Member(ADA, LEADER.name, 0, True)] * MAX_PARTY)},
    "read_ranking": rankings.Ranking(_LEADERS, LEADER),
    "read_season": Standings(
        99, _LEADERS, _LEADERS, LEADER, [Winners(98, 0, LEADER, LEADER)] * HALL_OF_FAME_ROWS
    ),
}

shipped_content = cache(load_content)


def costly_name(number: int) -> str:
    """U+FDFA is 18 characters once it is normalised, which is more than any other."""
    return "\ufdfa" * (MAX_NAME_CHARACTERS - 3) + f"{number:03}"


def items(key: str, count: int, depth: int = 0) -> list[Blueprint]:
    return [(depth, {"kind": Kind.ITEM, "item": key})] * count


def units(count: int, depth: int = 0) -> list[Blueprint]:
    return [
        (depth, {"kind": Kind.UNIT, "base": "medium_tank", "turret": "heavy_machine_gun", "level": 9})
    ] * count


def carrier(cargo: int = MAX_CARRIED - 1) -> list[Blueprint]:
    return units(1) + units(cargo, depth=1)


@cache
def _wild_land() -> Land:
    return make_land("wild", PLAN.seed, PLAN.size, shipped_content())


class _FlatLand:
    """Names and quests' goals are those of the real land."""

    def __init__(self) -> None:
        wild, content = _wild_land(), shipped_content()
        self.locate, self.place_name = wild.locate, wild.place_name
        self.village_at, self.holding_sites = wild.village_at, wild.holding_sites
        self.scattered_sites = wild.scattered_sites
        roles, positions = content.land.tiles, tile_positions(content)
        self._tiles = positions[roles.village_ground], positions[roles.open_ground]

    def chunk(self, chunk_x: int, chunk_y: int) -> ChunkPlan:
        tile = self._tiles[chunk_x * CHUNK_SIDE >= PLAIN_FROM_X]
        return ChunkPlan(bytes([tile]) * CHUNK_SIDE**2, bytes(CHUNK_SIDE**2), (), ())

    def carrier_route(self, number: int) -> None:
        return None

    def start_for(self, account: int) -> tuple[int, int]:
        return GREEN

    def nearest_village(self, x: int, y: int) -> tuple[int, int]:
        return GREEN


class Scenario:
    def __init__(self, place: tuple[int, int] = GREEN) -> None:
        self.content = shipped_content()
        land: Any = _FlatLand()
        self.game = Greed(PLAN, self.content, TICK_MS, land)
        self.replies = dict(STORE_REPLIES)
        self.meter = CostMeter(self.game, self.replies)
        self._players = 0
        self.add_players([place])
        self.max_out(ADA)

    @property
    def ada(self) -> EntityInfo:
        return self.mech(ADA)

    def mech(self, account: int) -> EntityInfo:
        if (mech := self.game.entities.mech(account)) is None:
            raise LookupError(f"account {account} is not here")
        return mech

    def add_players(self, places: Iterable[tuple[int, int]]) -> range:
        first = self._players + 1
        for x, y in places:
            self._players += 1
            name = "\ud7a3" * (MAX_NAME_CHARACTERS - 3) + f"{self._players:03}"
            self.meter.join(zone_at(x, y), Message(self._players, Join(x=x, y=y, name=name).encode()))
        self.meter.settle()
        return range(first, self._players + 1)

    def max_out(self, account: int) -> None:
        """At the highest level, on every quest at once, and with every list full."""
        far_apart = [
            pack_place(61 * each % PLAN.size, 59 * each % PLAN.size) for each in range(MAX_OPENED_CHESTS)
        ]
        progress = Progress(
            active=dict.fromkeys(self.content.quests, (0, 0)),
            opened=far_apart,
            teleporters=far_apart[:MAX_TELEPORTERS],
            ignored=[costly_name(number) for number in range(MAX_IGNORED)],
        )
        self.game.progress.save(self.mech(account), progress)
        self.game.api.award(account, self.content.rules.level_xp[-1])
        self.game.api.grant(self.mech(account).id, [], 10**9)
        self.meter.reattach(account)

    def fill(self, blueprints: list[Blueprint], account: int = ADA) -> list[int]:
        """Replace all that a mech carries. Returns the things' ids, after a turn has filled its slots."""
        mech = self.mech(account)
        for thing in reversed(self.game.api.goods(mech.id)):
            self.game.api.scrap(mech.id, thing["id"])
        ids = [thing["id"] for thing in self.game.api.grant(mech.id, blueprints)]
        self.do(Verb.WAIT, expected=Outcome.WAITED, account=account)
        return ids

    def in_slot(self) -> int:
        return int([thing["id"] for thing in self.game.api.goods(self.ada.id) if "slot" in thing][-1])

    def build(self, x: int, y: int, fields: dict[str, Any], inside: Iterable[Blueprint] = ()) -> int:
        (built,) = self.game.core.populate([(0, fields | {"post": pack_place(x, y)}), *inside])
        return built or 0

    def build_trigger(self, key: str) -> int:
        """East of Ada."""
        return self.build(self.ada.x + 1, self.ada.y, {"kind": Kind.TRIGGER, "trigger": key, "level": 9})

    def direction_to(self, x: int, y: int) -> int:
        return OFFSETS.index((x - self.ada.x, y - self.ada.y))

    def do(
        self, verb: Verb, *arguments: int, text: str = "", expected: int = Outcome.DONE, account: int = ADA
    ) -> Cost:
        self.meter.rest()
        return self.do_at_once(verb, *arguments, text=text, expected=expected, account=account)

    def do_at_once(
        self, verb: Verb, *arguments: int, text: str = "", expected: int = Outcome.DONE, account: int = ADA
    ) -> Cost:
        return self.meter.run(account, b"".join(map(varint, (verb, *arguments))) + text.encode(), expected)

    def repeat(
        self, verb: Verb, *arguments: int, text: str = "", expected: int = Outcome.DONE
    ) -> Iterator[Cost]:
        while True:
            yield self.do(verb, *arguments, text=text, expected=expected)
