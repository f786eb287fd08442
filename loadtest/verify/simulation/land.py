"""The land of a simulation: a small battlefield on the corner where four zones meet.

It is strewn with caches and enemies that soon come back. Players may fight in its south, and a village lies
across the border in its north. Two flags stand in the south-west. Every third player lives by them, and the
site of one reaches to the corner, so that its garrison is fought from the other three zones.
"""

import random
from functools import cache

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from shard.games.greed.content import Content, load_content
from shard.games.greed.content.schema.encounters import Find, Loot
from shard.games.greed.content.schema.holdings import Design, Yield
from shard.games.greed.worldgen.carrier_routes import Route
from shard.games.greed.worldgen.geometry import Box
from shard.games.greed.worldgen.land import (
    CacheSpawn,
    ChunkPlan,
    HoldingSite,
    ScatteredSite,
    TriggerSpawn,
    UnitSpawn,
    VillageInfo,
)
from shard.grid.zone_ids import zone_at

CORNER = ZONE_SIDE
SIZE = CORNER + 2 * CHUNK_SIDE
FIELD_RADIUS = 12
WALL_SHARE = 0.08
HOSTILE_SHARE = 0.035
CACHE_RADIUS = 5
CACHE_SHARE = 0.18
REBUILD_S = 4
# These three are measured from the corner.
VILLAGE = range(-6, 3), range(-6, -2)
TRIGGERS = {
    (-2, -5): "shop",
    (-4, -4): "person",
    (1, -5): "shop",
    (-5, -6): "teleporter",
    (2, -4): "teleporter",
}
CHEST = (2, 1)
BOARD = (-1, -3)

# Each flag has all of its HOLDING_RADIUS in one zone.
CAMP = CORNER - 15, CORNER + 15
SITES = [
    HoldingSite("mill", "Mill", CAMP[0], CAMP[1] - 1, 1, Box(CAMP[0] - 2, CORNER + 1, CORNER - 2, CAMP[1])),
    HoldingSite(
        "mill", "Mill", CAMP[0], CAMP[1] + 2, 1, Box(CAMP[0] - 2, CAMP[1] + 1, CAMP[0] + 2, CAMP[1] + 3)
    ),
]
CAMP_RADIUS = 6
CAMP_CACHES = ((0, 0), (1, 1))
# By the simulated calendar such a season ends after 12 s, amid the faults.
DAY_S, SEASON_DAYS = 23, 2
CARRIER_SHARE = 0.25

# Many small kinds, since the oracle reads every spawner at each commit.
_CACHES = 25


@cache
def corner_content() -> Content:
    """The shipped content, with caches of every item, a weak carrier, and no long waits."""
    content = load_content()
    items = [Find(item=key, percent=60) for key in content.items]
    units = [
        Find(base=each.base, turret=each.turret, percent=90)
        for each in map(content.enemies.__getitem__, _land_enemies(content))
    ]
    caches = {
        f"corner_{number}": Loot(
            credits_per_level=40, finds=(units[number::_CACHES] + items[number::_CACHES])
        )
        for number in range(_CACHES)
    }
    rules = content.rules.model_copy(
        update={"shield_s": 2, "duel_s": 2, "reserved_s": 3, "reach_levels": [1, 1]}
    )
    caches["camp"] = Loot(credits_per_level=40, finds=[Find(base="buggy", turret="machine_gun", count=2)])
    return content.model_copy(
        update={
            "loot": content.loot | caches,
            "rules": rules,
            **_quick_holdings(content),
            **_quick_fights(content),
        }
    )


def _quick_holdings(content: Content) -> dict[str, object]:
    assert content.holdings
    mill = Yield(credits_per_level=600, units_per_day=12, units=[Design(base="buggy", turret="machine_gun")])
    cheap = {
        key: each.model_copy(update={"price_per_level": 10})
        for key, each in content.holdings.improvements.items()
    }
    times = {"day_s": DAY_S, "season_days": SEASON_DAYS, "safe_hours": 3, "raid_s": 1, "mends_per_day": 12}
    update = {**times, "yields": {"mill": mill}, "improvements": cheap, "upkeep_percent": 0}
    return {"holdings": content.holdings.model_copy(update=update)}


def _quick_fights(content: Content) -> dict[str, object]:
    assert content.contracts and content.carrier
    jobs = {key: each.model_copy(update={"count": 1}) for key, each in content.contracts.jobs.items()}
    times = {"first_after_s": 0, "away_s": 2, "stay_s": 10, "step_s": 1}
    giant = content.enemies[content.carrier.enemy]
    base, turret = content.bases[giant.base], content.turrets[giant.turret or ""]
    starter = content.rules.starter_turret
    guns = {
        giant.turret: turret.model_copy(update={"strength": 3}),
        # A garrison never stands on a border, so only a gun reaches it from another zone.
        starter: content.turrets[starter].model_copy(update={"max_range": 3}),
    }
    return {
        "contracts": content.contracts.model_copy(update={"jobs": jobs}),
        "carrier": content.carrier.model_copy(update={**times, "extra_levels": 0, "crowd": 1, "max_army": 2}),
        "bases": content.bases | {giant.base: base.model_copy(update={"max_hp": 20})},
        "turrets": content.turrets | guns,
    }


def spot_near(x: int, y: int) -> tuple[int, int]:
    """The one that a player who starts here keeps to."""
    return CAMP if _is_in_camp(x, y) else (CORNER, CORNER)


def _is_in_camp(x: int, y: int) -> bool:
    return max(abs(x - CAMP[0]), abs(y - CAMP[1])) <= CAMP_RADIUS


def _land_enemies(content: Content) -> list[str]:
    return [
        key
        for key, each in content.enemies.items()
        if each.weight and "ground" in content.bases[each.base].crosses
    ]


class CornerLand:
    def __init__(self, seed: int, content: Content) -> None:
        self._seed = seed
        self._content = content
        tiles = list(content.tiles)
        self._ground = tiles.index(content.land.tiles.open_ground)
        self._wall = tiles.index(content.land.tiles.world_edge)
        self._village = tiles.index(content.land.tiles.village_ground)
        self._wilds = next(
            row for row, tile in enumerate(content.tiles.values()) if tile.wild and tile.surface == "ground"
        )
        self._enemies = _land_enemies(content)

    def chunk(self, chunk_x: int, chunk_y: int) -> ChunkPlan:
        rng = random.Random(f"{self._seed} {chunk_x} {chunk_y}")
        tiles = bytearray([self._ground]) * CHUNK_SIDE**2
        units, triggers, caches = [], [], []
        for index in range(len(tiles)):
            x, y = chunk_x * CHUNK_SIDE + index % CHUNK_SIDE, chunk_y * CHUNK_SIDE + index // CHUNK_SIDE
            east, south = x - CORNER, y - CORNER
            if any((site.x, site.y) == (x, y) for site in SITES):
                triggers.append(TriggerSpawn(x, y, "flag"))
            elif (x - CAMP[0], y - CAMP[1]) in CAMP_CACHES:
                caches.append(CacheSpawn(x, y, "camp", 1, REBUILD_S))
            if (distance := max(abs(east), abs(south))) > FIELD_RADIUS:
                continue
            tiles[index] = self._wilds if south > 0 else self._ground
            if east in VILLAGE[0] and south in VILLAGE[1]:
                tiles[index] = self._village
                if effect := TRIGGERS.get((east, south)):
                    triggers.append(TriggerSpawn(x, y, self._any_trigger(effect, rng)))
                elif (east, south) == BOARD and self._content.contracts:
                    triggers.append(TriggerSpawn(x, y, self._content.contracts.board))
            elif (east, south) == CHEST:
                triggers.append(TriggerSpawn(x, y, self._any_trigger("chest", rng)))
            elif (roll := rng.random()) < WALL_SHARE:
                tiles[index] = self._wall
            elif roll < WALL_SHARE + HOSTILE_SHARE and not (east < -1 and south > 0):
                # One in a site would be its guard, and too far from the flag to be beaten in time.
                units.append(UnitSpawn(x, y, rng.choice(self._enemies), 1, rng.choice((0, REBUILD_S))))
            elif roll > 1 - CACHE_SHARE and distance <= CACHE_RADIUS:
                caches.append(CacheSpawn(x, y, f"corner_{rng.randrange(_CACHES)}", 1, REBUILD_S))
        return ChunkPlan(bytes(tiles), bytes(len(tiles)), tuple(units), tuple(triggers), tuple(caches))

    def _any_trigger(self, effect: str, rng: random.Random) -> str:
        return rng.choice([key for key, each in self._content.triggers.items() if each.effect == effect])

    def start_for(self, account: int) -> tuple[int, int]:
        if account % 3 == 0:
            return CAMP[0] + 1, CAMP[1] - 2 + account % 5
        return CORNER - 3 + account * 5 % 7, CORNER - 3 + account * 3 % 7

    def nearest_village(self, x: int, y: int) -> tuple[int, int]:
        if _is_in_camp(x, y):
            return CAMP[0] + 2, CAMP[1]
        return CORNER - 3 + (x + y) % 5, CORNER - 3

    def locate(self, subject: str, x: int, y: int) -> tuple[int, int] | None:
        return None

    def village_at(self, x: int, y: int) -> VillageInfo | None:
        return None

    def holding_sites(self, x: int, y: int) -> list[HoldingSite]:
        return [site for site in SITES if zone_at(site.x, site.y) == zone_at(x, y)]

    def scattered_sites(self, x: int, y: int) -> list[ScatteredSite]:
        return [ScatteredSite("Battlefield", Box(CORNER, CORNER, CORNER, CORNER).grown(FIELD_RADIUS), 1)]

    def carrier_route(self, number: int) -> Route | None:
        if random.Random(f"{self._seed} carrier").random() >= CARRIER_SHARE:
            return None
        return Route([(CORNER + east, CORNER + 3) for east in range(-2, 4)], 1)

    def place_name(self, x: int, y: int) -> str:
        return "the corner"
