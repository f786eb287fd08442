"""A generated world as it might be after some weeks: players all over it, each fit for where they are.

It is made here and then saved, since a shard spreads the generating of so much land over minutes.
"""

import contextlib
import math
import random
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from core_ext.greed.core import GreedCore
from core_ext.greed.script_api import ScriptApi
from loadtest.bench.generator.loop import LoadGenerator
from loadtest.bench.player_pool import name_of
from protocol.greed import NAME, Kind
from shard.games.greed.content import Content, load_content
from shard.games.greed.limits import DEFAULT_WORLD_SIZE
from shard.games.greed.rules.terrain import GreedTerrain
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.land import ChunkPlan, Land
from shard.grid.messages import Arrive
from shard.grid.recovery import HEADER
from shard.grid.zone_ids import index_of, zone_at
from store.client.connections import BlockingConnection
from store.world import commits, identity, ownership
from store.world.commits import Changes, Checkpoint, Location

SEED = 1
TICK_MS = 100
WORLD_SETTINGS: dict[str, object] = {"terrain": "wild", "world_size": DEFAULT_WORLD_SIZE, "seed": SEED}
ARMY = (
    ("medium_tank", "heavy_machine_gun"),
    ("assault_mech", "light_cannon"),
    ("troop_carrier", "rocket_pod"),
)
ARMIES_CARRIED = 5
TURRET = "heavy_machine_gun"
# Above the enemies around their home.
LEVELS_AHEAD = 5
ZONES_PER_COMMIT = 8


@cache
def _land() -> Land:
    return make_land("wild", SEED, DEFAULT_WORLD_SIZE, load_content())


@cache
def _plan_of(chunk_x: int, chunk_y: int) -> ChunkPlan:
    """Most of the time that a populated world takes, and the same for any number of players."""
    return _land().chunk(chunk_x, chunk_y)


class WholeWorld:
    """A core that has every zone of the world open, and generates land when it is asked to."""

    def __init__(self) -> None:
        self.content = load_content()
        self.land = _land()
        self.core = GreedCore(DEFAULT_WORLD_SIZE, SEED, TICK_MS, self.content)
        self._terrain = GreedTerrain(self.core, self.land, self.content)
        self.zones = [zone_at(x, y) for x, y in product(range(0, DEFAULT_WORLD_SIZE, ZONE_SIDE), repeat=2)]
        self.enemy_levels: dict[tuple[int, int], int] = {}

    def generate_around(self, chunk_x: int, chunk_y: int) -> None:
        for chunk in _around(chunk_x, chunk_y):
            if self.core.is_in_world(*chunk) and not self.core.has_chunk(*chunk):
                plan = _plan_of(*chunk)
                self._terrain.build(*chunk, plan)
                self.enemy_levels[chunk] = min((unit.level for unit in plan.units), default=1)


@dataclass(frozen=True)
class PopulatedWorld:
    checkpoints: dict[str, Checkpoint]
    mechs: list[Arrive]
    """Offline, in the order of their accounts."""
    ledger: dict[str, int]


# The suite comes back to two sizes in each round.
@lru_cache(2)
def populate(players: int) -> PopulatedWorld:
    world, rng = WholeWorld(), random.Random(SEED)
    core = world.core
    for zone in world.zones:
        core.open_zone(index_of(zone), 0, 0)
    mechs = [_make_mech(world, player, place, rng) for player, place in enumerate(_homes(players, rng))]
    core.step()
    checkpoints = {}
    for zone in world.zones:
        ids_issued, inhabited, parts = core.checkpoint(index_of(zone))
        if parts:
            checkpoints[zone] = Checkpoint(HEADER.pack(ids_issued, inhabited), parts)
    return PopulatedWorld(checkpoints, mechs, core.take_ledger())


def save(populated: PopulatedWorld, redis_url: str) -> None:
    """Commit it as a shard would, to a world with no accounts yet. The first guests then get its mechs."""
    batches = [Changes(ledger=populated.ledger)]
    for account, mech in enumerate(populated.mechs, 1):
        batches[0].locations[account] = Location(zone_at(mech.x, mech.y), mech.encode())
    for zone, checkpoint in populated.checkpoints.items():
        if len(batches[-1].zones) == ZONES_PER_COMMIT:
            batches.append(Changes())
        batches[-1].zones[zone] = commits.ZoneChanges(checkpoint=checkpoint, release=True)
    with contextlib.closing(BlockingConnection(redis_url)) as connection:
        call = connection.call
        epoch = call(identity.open_world()).epoch
        fence = call(ownership.register(NAME, epoch, "populator", "", secrets.token_hex(), restarted=False))
        for sequence, changes in enumerate(batches, 1):
            call(ownership.heartbeat(fence, {}, draining=True))
            for zone in changes.zones:
                call(ownership.claim(fence, zone, 0))
            call(commits.commit(fence, sequence, changes, 0))
        call(ownership.retire(fence))


def enable_fighting(generator: LoadGenerator, content: Content) -> None:
    crosses = content.bases[content.rules.starter_base].crosses
    generator.enable_fighting(
        DEFAULT_WORLD_SIZE, [(tile.surface in crosses, tile.safe) for tile in content.tiles.values()]
    )


def _around(chunk_x: int, chunk_y: int) -> Iterator[tuple[int, int]]:
    return product(range(chunk_x - 1, chunk_x + 2), range(chunk_y - 1, chunk_y + 2))


def _homes(players: int, rng: random.Random) -> Iterator[tuple[int, int]]:
    """One each in cells of a grid over the whole world."""
    across = math.isqrt(players - 1) + 1
    side = DEFAULT_WORLD_SIZE / across
    for cell in rng.sample(range(across**2), players):
        yield int((cell % across + rng.random()) * side), int((cell // across + rng.random()) * side)


def _make_mech(world: WholeWorld, player: int, home: tuple[int, int], rng: random.Random) -> Arrive:
    core, rules, account = world.core, world.content.rules, player + 1
    name, credits = name_of(player), rules.starter_credits
    while True:
        chunk = home[0] // CHUNK_SIDE, home[1] // CHUNK_SIDE
        world.generate_around(*chunk)
        if place := core.spawn_mech(*home, account, name, rules.starter_base, TURRET, credits):
            break
        home = rng.randrange(DEFAULT_WORLD_SIZE), rng.randrange(DEFAULT_WORLD_SIZE)
    level = max(world.enemy_levels.get(each, 1) for each in _around(*chunk))
    level = min(level + LEVELS_AHEAD, rules.max_level)
    api = ScriptApi(core)
    api.award(account, rules.level_xp[level - 1])
    army = [(0, {"kind": Kind.UNIT, "base": base, "turret": turret, "level": level}) for base, turret in ARMY]
    api.grant(api.mech_id(account), army * ARMIES_CARRIED)
    return Arrive(x=place[0], y=place[1], record=core.extract_player(account), wakes=True)
