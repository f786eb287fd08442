"""Real shards and gateways on simulated time, around a drawn map and against a real Redis.

The map is as in `maps`, but a | in its rows marks the border between zones 0,0 and 1,0, and a row of
dashes the one between 0,0 and 0,1. Each capital letter is a player, whose mech is the content's starter.
"""

from dataclasses import dataclass, replace
from types import SimpleNamespace
from unittest.mock import patch

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from loadtest.stored import EntityIndex, entities_shown
from loadtest.verify.simulation import servers
from loadtest.verify.simulation.timeline import Process
from protocol.greed import NAME, Kind
from shard.context import Timing
from shard.games.greed.game import Greed
from shard.games.greed.tools.audit import audit
from shard.games.greed.worldgen.land import CacheSpawn, TriggerSpawn
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.zone_ids import zone_at
from store.checksums import seal_message, sum_of_address
from store.keys import KEY_PREFIX, WORLD_KEY
from store.world import ownership
from tests.support.greed.game_harness import DrawnLand
from tests.support.greed.maps import Map
from tests.support.greed.named_pieces import NamedPieces
from tests.support.greed.tiny_content import CONTENT
from tests.support.simulated_base import SimulatedBase
from tests.support.simulated_player import SimulatedPlayer

BORDER = ZONE_SIDE
TICK_MS = 100
TURN_MS = CONTENT.rules.turn_ms
PLAN = WorldPlan(seed=1, terrain="open", size=4 * ZONE_SIDE)
GATEWAYS = ("gateway-1", "gateway-2")
# Zones stay where a test puts them.
STILL = Timing(grace_ms=4000, checkpoint_ms=4000, plan_ms=10**9)
PLANNING = replace(STILL, plan_ms=Timing.plan_ms)

ONE_SHARD = {"0,0": "shard-1"}
TWO_SHARDS = {"0,0": "shard-1", "1,0": "shard-2"}
FOUR_SHARDS = TWO_SHARDS | {"0,1": "shard-3", "1,1": "shard-4"}


@dataclass(frozen=True)
class Prop:
    """A trigger, or a cache if its key is of the loot table."""

    key: str
    goal: tuple[int, int] | None = None
    on: str = "grass"
    height: int = 0


def _lay_out(drawing, legend, ground):
    rows = drawing.split()
    left = BORDER - rows[0].index("|") if "|" in drawing else 100
    top = next((BORDER - y for y, row in enumerate(rows) if "-" in row), 100)
    drawn = Map(" ".join(row.replace("|", "") for row in rows if "-" not in row), **legend)
    drawn.terrain = {
        (left + x, top + y): (ground if key == "grass" else key, height)
        for (x, y), (key, height) in drawn.terrain.items()
    }
    drawn.pieces = {name: (left + x, top + y, piece) for name, (x, y, piece) in drawn.pieces.items()}
    return drawn


class _Land(DrawnLand):
    def chunk(self, chunk_x, chunk_y):
        plan = super().chunk(chunk_x, chunk_y)
        triggers, caches = list(plan.triggers), list(plan.caches)
        for x, y, piece in self.map.pieces.values():
            if isinstance(piece, Prop) and (x // CHUNK_SIDE, y // CHUNK_SIDE) == (chunk_x, chunk_y):
                if piece.key in self._content.loot:
                    caches.append(CacheSpawn(x, y, piece.key, 1))
                else:
                    triggers.append(TriggerSpawn(x, y, piece.key, 1, piece.goal))
        return replace(plan, triggers=tuple(triggers), caches=tuple(caches))

    def start_for(self, account):
        return self._starts[(account - 1) % len(self._starts)]


class SimulatedWorld(SimulatedBase, NamedPieces):
    def __init__(
        self,
        redis_server,
        drawing="",
        owners=TWO_SHARDS,
        *,
        timing=STILL,
        content=CONTENT,
        seed=1,
        ground="grass",
        **legend,
    ):
        """The seed decides the network's delays, and how the shards' ticks lie against each other.

        `ground` is the tile that stands in for the drawing's grass.
        """
        super().__init__(redis_server, NAME, PLAN, seed)
        self.players = {}
        self.games = {}
        """The newest of each shard."""
        self._timing = timing
        self._starts = []
        drawn = _lay_out(drawing, legend, ground)
        mechs = {name: drawn.pieces.pop(name)[:2] for name in sorted(drawn.pieces) if name.isupper()}
        self.content = drawn.with_enemies(content)
        self.land = _Land(drawn, self._starts, [(40, 40)], content)
        for name in (*GATEWAYS, *sorted(set(owners.values()))):
            self.start(name)
            self.run(self.network.rng.uniform(10, TICK_MS))
        for name, place in mechs.items():
            self.join(name, *place)
        if mechs:
            self.run(3 * TICK_MS)
            self.move_zones(owners)
            self.settle()
        standing = {(each["x"], each["y"]): key for key, each in self.saved_entities().items()}
        self.ids = {name: standing[piece[:2]] for name, piece in (drawn.pieces | mechs).items()}
        for player in self.players.values():
            del player.frames[:-1]
            player.pauses = 0

    # Processes

    def start(self, name):
        with patch.object(servers, "TIMING", self._timing):
            self.servers.start(name)

    def kill(self, name):
        self.servers.processes[name].kill()

    def restart(self, name):
        self.kill(name)
        self.start(name)

    def _make_game(self):
        game = Greed(PLAN, self.content, TICK_MS, self.land)
        newest = max(self.incarnations().items(), key=lambda item: int(item[1]))
        self.games[newest[0]] = game
        return game

    def join(self, name, x, y):
        self._starts.append((x, y))
        return self._connect(name, GATEWAYS, name=f"player-{name}")

    def log_in_again(self, name, *, wait=True):
        """Through the other gateway."""
        return self._connect(name, GATEWAYS[::-1], wait=wait, token=self.players[name].client.token)

    def _connect(self, key, gateways, *, wait=True, **login):
        player = self.players[key] = SimulatedPlayer(
            Process(self.timeline, key), self.network, gateways, **login
        )
        if wait:
            self.run_until(lambda: player.client.attached)
        return player

    def game_of(self, name):
        return self.games[self.owners()[zone_at(*self.players[name].place)]]

    def give(self, name, *keys, credits=0):
        """Put items, and units such as "tank/rifle", in a mech. It waits a turn, which fills its slots."""
        blueprints = []
        for key in keys:
            base, is_unit, turret = key.partition("/")
            unit = {"kind": Kind.UNIT, "base": base, "turret": turret, "level": 1}
            blueprints.append((0, unit if is_unit else {"kind": Kind.ITEM, "item": key}))
        made = self.game_of(name).api.grant(self.ids[name], blueprints, credits)
        self.play(".", name)
        return [each["id"] for each in made]

    # Zones

    @staticmethod
    def key(name):
        return f"{KEY_PREFIX}game:{NAME}:{name}"

    def put_in_inbox(self, zone, account, body):
        address = sum_of_address(b"%d" % account, b"")
        fields = {"account": account, "name": "", "body": seal_message(body), "sum": address}
        self.redis.xadd(self.key(f"inbox:{zone}"), fields, id="0-*")
        self.redis.sadd(self.key("called"), zone)

    def incarnations(self):
        live = [each.decode() for each in self.redis.smembers(self.key("shards"))]
        return {self.redis.hget(self.key(f"shard:{each}"), "id").decode(): each for each in live}

    def owners(self):
        names = {incarnation: name for name, incarnation in self.incarnations().items()}
        owners = self.redis.hgetall(self.key("owners"))
        return {zone.decode(): names[owner.decode()] for zone, owner in owners.items()}

    def move_zones(self, owners):
        live, before = self.incarnations(), self.owners()
        moves = [
            ownership.Transfer(zone, live[before[zone]], live[shard])
            for zone, shard in owners.items()
            if before[zone] != shard
        ]
        fence = ownership.Fence(NAME, self.redis.hget(WORLD_KEY, "epoch").decode(), min(live.values()))
        self.call(ownership.plan_transfers(fence, moves))
        self.run_until(lambda: owners.items() <= self.owners().items(), step_ms=TICK_MS)

    # Time

    def settle(self, limit_ms=5000):
        """Run until every turn is confirmed, and then for what follows from it to cross the borders."""
        self.run_until(lambda: all(player.is_settled for player in self._playing()), limit_ms)
        self.run(7 * TICK_MS)

    def play(self, keys, name="A"):
        """Hold keys down. Returns their outcomes."""
        turns = self.players[name].press(keys)
        self.settle(5000 + 2 * TURN_MS * len(keys))
        return [turn.outcome for turn in turns]

    def do(self, name, action, *arguments):
        """Call one of the SDK's actions. Returns its outcome."""
        player = self.players[name]
        (turn,) = player.send(getattr(player.client, action)(*arguments))
        self.settle()
        return turn.outcome

    def pass_time(self, seconds):
        """Move the wall clock on, which is much cheaper than ticking through the time."""
        self.timeline.skipped_s += seconds
        self.run(20 * TICK_MS)

    def _playing(self):
        return [each for each in self.players.values() if each.process.alive and not each.client.ended]

    # What is saved

    def audit(self):
        return audit(self.reader, PLAN, self.content)

    def saved_entities(self):
        """What Redis holds on the land, by id. Nothing may have been copied or lost."""
        result = self.audit()
        assert result.problems == []
        on_land = (each.entity for each in result.entities if each.place == "land")
        return {entity["id"]: entity for entity in on_land if entity["kind"] != Kind.NEST}

    def holder_of(self, thing_id):
        """What has a thing in its hold, as Redis has it; or None."""
        result = self.audit()
        assert result.problems == []
        holders = (each for each in result.entities if thing_id in (one["id"] for one in each.contents()[1:]))
        return next((SimpleNamespace(**each.entity) for each in holders), None)

    def __getitem__(self, name):
        return SimpleNamespace(**self.saved_entities()[self.ids[name]])

    def assert_views_match_store(self):
        saved = EntityIndex(self.saved_entities().values())
        for player in self._playing():
            assert entities_shown(player.view) == saved.visible_from(*player.place)
