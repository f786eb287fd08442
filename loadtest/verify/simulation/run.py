"""One seed: play, suffer faults, recover, and check every promise."""

import logging
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from loadtest.errors import Violation
from loadtest.verify.assets import shown_assets, stored_assets
from loadtest.verify.rule_faults import PlantedBug, RuleFaults
from loadtest.verify.simulation import arena, faults
from loadtest.verify.simulation.damage import Damage
from loadtest.verify.simulation.database import FaultyDatabase
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.players import Player
from loadtest.verify.simulation.servers import Servers
from loadtest.verify.simulation.timeline import Process, Timeline
from loadtest.verify.simulation.witness import Witness
from protocol.greed import NAME, Kind
from protocol.limits import VIEW_RADIUS
from shard.containment import Activity, Guard
from shard.games.greed.game import Greed
from shard.games.greed.tools.audit import Audit, audit
from shard.games.greed.worldgen.world_plan import WorldPlan
from store.client.connections import BlockingConnection
from store.world import identity
from store.world.reader import WorldReader

log = logging.getLogger(__name__)

PLAYERS = 8
WARM_UP_MS = 3000
STORM_MS = 12_000
FAULT_GAP_MS = (50, 1200)
# From the end of the last fault until every player has had another turn confirmed.
RESUME_LIMIT_MS = 8000
# For the last turns to land, and for a traveller's ghost to be given up.
SETTLE_LIMIT_MS = 8000
POLL_MS = 250


@dataclass(frozen=True)
class Outcome:
    seed: int
    failure: str | None
    digest: str
    counts: Counter[str]


def run_seed(connection: BlockingConnection, seed: int) -> Outcome:
    """Empties the Redis, which must be the simulation's own."""
    connection.client.flushall()
    simulation = Simulation(connection, seed)
    failure = None
    try:
        simulation.timeline.run_for(WARM_UP_MS)
        simulation.storm()
        simulation.check_recovery()
    except Exception as error:
        log.info("the run ended here:", exc_info=True)
        kind = "" if isinstance(error, Violation) else f"a server crashed with {type(error).__name__}: "
        failure = f"at {simulation.timeline.now_ms / 1000:.3f} s, {kind}{error}"
    return Outcome(seed, failure, simulation.timeline.digest(), simulation.counts())


def _fail(complaint: str) -> None:
    raise Violation(complaint)


class Simulation:
    def __init__(self, connection: BlockingConnection, seed: int, shards: int | None = None) -> None:
        self._rng = rng = random.Random(seed)
        connection.call(identity.create(rng.randbytes))
        self._inventory = WorldReader(connection.client, NAME)
        self._plan = plan = WorldPlan(seed=seed, terrain="open", size=arena.SIZE)
        self.timeline = Timeline()
        self.network = Network(self.timeline, rng)
        self.witness = Witness(plan, arena.arena_content())
        self.database = FaultyDatabase(connection, self.network, rng, self.witness.see_saved)
        self._is_repaired = False
        self._land = arena.Arena(seed, arena.arena_content())
        self._raised: Counter[str] = Counter()
        self._rules = RuleFaults(rng, lambda moment: self._raised.update([f"rules_raised_{moment}"]))
        self.servers = Servers(self.network, self.database, plan, self._make_game, rng)
        gateways = ["gateway-1", "gateway-2"]
        for name in (*gateways, *(f"shard-{n + 1}" for n in range(shards or rng.choice((1, 2, 3, 4, 4, 4))))):
            self.timeline.run_for(rng.uniform(0, 100))
            self.servers.start(name)
        self.timeline.run_for(100)
        self.players = [
            Player(Process(self.timeline, f"player-{number}"), self.network, gateways, self.witness, rng)
            for number in range(PLAYERS)
        ]
        self.damage = Damage(connection, self.database, self.witness, rng)
        self.faults = faults.Faults(
            self.servers, self.network, self.database, self._rules, self.damage, self.players, rng
        )

    def _make_game(self) -> Greed:
        game = Greed(self._plan, arena.arena_content(), 100, self._land)
        self._rules.plant_in(game)
        # Once its shard has set its own.
        self.timeline.at(0, lambda: self._watch_failures(game.guard))
        return game

    def _watch_failures(self, guard: Guard) -> None:
        """A shard would contain a real bug as well as a planted one, and so hide it."""
        report = guard.on_failure

        def on_failure(activity: Activity, error: Exception, is_bad_data: bool) -> None:
            assert report is not None
            report(activity, error, is_bad_data)
            if not (isinstance(error, PlantedBug) or (is_bad_data and self.damage.flips)):
                self.timeline.at(0, partial(_fail, f"{activity} raised {error!r}"))

        guard.on_failure = on_failure

    def storm(self) -> None:
        end_ms = self.timeline.now_ms + STORM_MS
        while self.timeline.now_ms < end_ms:
            self.faults.strike()
            self.timeline.run_for(self._rng.uniform(*FAULT_GAP_MS))
            if self._rng.random() < 0.25 and self.database.is_settled:
                self.audit()
        self.faults.call_off()
        self.timeline.run_for(faults.LONGEST_MS)

    def check_recovery(self) -> None:
        if self.witness.expects_damage:
            self._wait_for_play(self._bystanders)
            self.damage.repair()
            self._is_repaired = True
        self._wait_for_play(lambda: self.players)
        for player in self.players:
            player.playing = False
        self._wait(self._differences_from_the_truth, SETTLE_LIMIT_MS)

    def audit(self) -> Audit:
        result = audit(self._inventory, self._plan, arena.arena_content())
        awaits_repair = self.witness.expects_damage and not self._is_repaired
        if problems := [each for each in result.problems if each.kind == "duplicate" or not awaits_repair]:
            raise Violation(f"the audit found that {problems[0].text}")
        existing = {holding.entity["id"] for holding in result.holdings}
        for player in self.players:
            if risen := player.seen_destroyed & existing:
                raise Violation(f"{player.core.name} saw unit {min(risen)} destroyed, yet it exists")
        return result

    def counts(self) -> Counter[str]:
        succeeded = sum((player.chooser.succeeded for player in self.players), Counter[str]())
        actions = Counter({f"action_{verb}": count for verb, count in succeeded.items()})
        return (
            self.faults.counts
            + self.database.counts
            + self._raised
            + actions
            + Counter(
                faults=self.faults.counts.total(),
                turns=sum(player.confirmed for player in self.players),
                lockouts=sum(player.lockouts for player in self.players),
                crossings=self.witness.crossings,
                blows_across_borders=self.witness.blows_abroad,
                zone_handovers=self.witness.handovers,
            )
        )

    def _bystanders(self) -> list[Player]:
        """Those whose mech and own records no damage has touched."""
        victims = {None, 0, *(flip.account for flip in self.damage.flips)}
        names = {
            each.entity["name"] for each in self.audit().holdings if each.entity["account"] not in victims
        }
        return [player for player in self.players if player.process.name in names]

    def _wait_for_play(self, among: Callable[[], list[Player]]) -> None:
        before = {player: player.confirmed for player in self.players}

        def complaints() -> list[str]:
            idle = [player for player in self.players if player.confirmed <= before[player]]
            expected = among() if idle else []
            return [f"{player.process.name} has not played again" for player in idle if player in expected]

        self._wait(complaints, RESUME_LIMIT_MS)

    def _wait(self, complaints: Callable[[], list[str]], limit_ms: int) -> None:
        for _ in range(limit_ms // POLL_MS):
            self.timeline.run_for(POLL_MS)
            if not (found := complaints()):
                return
        raise Violation(f"{limit_ms / 1000:g} s after the last fault, {found[0]}")

    def _differences_from_the_truth(self) -> list[str]:
        if waiting := [player for player in self.players if player.unconfirmed or not player.core.attached]:
            return [f"{player.core.name} is still waiting" for player in waiting]
        truth = {each.entity["id"]: each.entity for each in self.audit().holdings if each.place == "land"}
        differences = []
        for player in self.players:
            view = player.core.view
            seen = {(each.id, each.x, each.y, each.hp) for each in view.entities.values()}
            there = {
                (each["id"], each["x"], each["y"], each["hp"])
                for each in truth.values()
                if each["kind"] != Kind.NEST
                and max(abs(each["x"] - view.me.x), abs(each["y"] - view.me.y)) <= VIEW_RADIUS
            }
            if seen != there:
                differences.append(f"{player.core.name} sees {seen - there}, and not {there - seen}")
            elif wrong := shown_assets(view).differences(stored_assets(truth[view.me.id])):
                differences.append(f"{player.core.name} was shown {wrong[0]}")
            elif (applied := truth[view.me.id]["last_command"]) != player.confirmed:
                differences.append(f"{player.core.name} took {player.confirmed} turns, but {applied} applied")
        return differences
