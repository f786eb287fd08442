"""One seed: play, suffer faults, recover, and check every guarantee."""

import logging
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from loadtest.errors import Violation
from loadtest.stored import EntityIndex, entities_shown
from loadtest.verify.assets import shown_assets, stored_assets
from loadtest.verify.rule_faults import PlantedBug, RuleFaults
from loadtest.verify.simulation import faults, land
from loadtest.verify.simulation.corruption import SimulatedCorruption
from loadtest.verify.simulation.faulty_database import FaultyDatabase
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.oracle import Oracle
from loadtest.verify.simulation.player import CheckingPlayer
from loadtest.verify.simulation.servers import SimulatedServers
from loadtest.verify.simulation.timeline import Process
from protocol.greed import NAME
from shard.containment import Activity, Guard
from shard.games.greed.game import Greed
from shard.games.greed.tools.audit import Audit, audit
from shard.games.greed.worldgen.world_plan import WorldPlan
from store.client.connections import BlockingConnection
from store.world.reader import WorldReader

log = logging.getLogger(__name__)

PLAYERS = 9
WARM_UP_MS = 3000
FAULTS_MS = 12_000
FAULT_GAP_MS = (50, 1200)
# From the end of the last fault until every player has had another turn confirmed.
RESUME_LIMIT_MS = 8000
# For the last turns to land, and for the ghost of an entity in transit to be given up.
SETTLE_LIMIT_MS = 8000
POLL_MS = 250


@dataclass(frozen=True)
class SeedResult:
    seed: int
    failure: str | None
    digest: str
    counts: Counter[str]


def run_seed(connection: BlockingConnection, seed: int) -> SeedResult:
    """Empties the Redis, which must be the simulation's own."""
    simulation = Simulation(connection, seed)
    failure = None
    try:
        simulation.timeline.run_for(WARM_UP_MS)
        simulation.run_with_faults()
        simulation.check_recovery()
    except Exception as error:
        log.info("the run ended here:", exc_info=True)
        kind = "" if isinstance(error, Violation) else f"a server crashed with {type(error).__name__}: "
        failure = f"at {simulation.timeline.now_ms / 1000:.3f} s, {kind}{error}"
    return SeedResult(seed, failure, simulation.timeline.digest(), simulation.counts())


def _fail(complaint: str) -> None:
    raise Violation(complaint)


class Simulation:
    def __init__(self, connection: BlockingConnection, seed: int) -> None:
        self._rng = rng = random.Random(seed)
        self._client = connection.client
        self._plan = plan = WorldPlan(seed=seed, terrain="open", size=land.SIZE)
        self.network = Network(rng)
        self.timeline = self.network.timeline
        self.oracle = Oracle(plan, land.corner_content())
        self.database = FaultyDatabase(connection, self.network, self.oracle.see_saved)
        self._is_repaired = False
        self._land = land.CornerLand(seed, land.corner_content())
        self._raised: Counter[str] = Counter()
        self._rules = RuleFaults(rng, lambda moment: self._raised.update([f"rules_raised_{moment}"]))
        self.servers = SimulatedServers(self.database, plan, self._make_game)
        gateways = ["gateway-1", "gateway-2"]
        for name in (*gateways, *(f"shard-{n + 1}" for n in range(rng.choice((1, 2, 3, 4, 4, 4))))):
            self.timeline.run_for(rng.uniform(0, 100))
            self.servers.start(name)
        self.timeline.run_for(100)
        self.players = [
            CheckingPlayer(
                Process(self.timeline, f"player-{number}"), self.network, gateways, self.oracle, rng
            )
            for number in range(PLAYERS)
        ]
        self.corruption = SimulatedCorruption(connection, self.database, self.oracle, rng)
        self.faults = faults.FaultInjector(
            self.servers, self.database, self._rules, self.corruption, self.players
        )

    def _make_game(self) -> Greed:
        game = Greed(self._plan, land.corner_content(), 100, self._land)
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
            if not (isinstance(error, PlantedBug) or (is_bad_data and self.corruption.flips)):
                self.timeline.at(0, partial(_fail, f"{activity} raised {error!r}"))

        guard.on_failure = on_failure

    def run_with_faults(self) -> None:
        end_ms = self.timeline.now_ms + FAULTS_MS
        while self.timeline.now_ms < end_ms:
            self.faults.inject()
            self.timeline.run_for(self._rng.uniform(*FAULT_GAP_MS))
            if self._rng.random() < 0.25 and self.database.is_settled:
                self.audit()
        self.faults.cancel_pending()
        self.timeline.run_for(faults.LONGEST_MS)

    def check_recovery(self) -> None:
        if self.oracle.expects_damage:
            self._wait_for_play(self._bystanders)
            self.corruption.repair()
            self._is_repaired = True
        self._wait_for_play(lambda: self.players)
        for player in self.players:
            player.playing = False
        self._wait(self._differences_from_the_store, SETTLE_LIMIT_MS)

    def audit(self) -> Audit:
        result = audit(WorldReader(self._client, NAME), self._plan, land.corner_content())
        awaits_repair = self.oracle.expects_damage and not self._is_repaired
        if problems := [each for each in result.problems if each.kind == "duplicate" or not awaits_repair]:
            raise Violation(f"the audit found that {problems[0].text}")
        existing = {each.entity["id"] for each in result.entities}
        for player in self.players:
            if revived := player.seen_destroyed & existing:
                raise Violation(f"{player.core.name} saw unit {min(revived)} destroyed, yet it exists")
        return result

    def counts(self) -> Counter[str]:
        succeeded = sum((player.policy.succeeded for player in self.players), Counter[str]())
        actions = Counter({f"action_{verb}": count for verb, count in succeeded.items()})
        return (
            self.faults.counts
            + self.database.counts
            + self.oracle.counts
            + self._raised
            + actions
            + Counter(
                faults=self.faults.counts.total(),
                turns=sum(player.confirmed for player in self.players),
                lockouts=sum(player.lockouts for player in self.players),
            )
        )

    def _bystanders(self) -> list[CheckingPlayer]:
        """Those whose mech and own records no damage has touched."""
        victims = {None, 0, *(flip.account for flip in self.corruption.flips)}
        names = {
            each.entity["name"] for each in self.audit().entities if each.entity["account"] not in victims
        }
        return [player for player in self.players if player.process.name in names]

    def _wait_for_play(self, among: Callable[[], list[CheckingPlayer]]) -> None:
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

    def _differences_from_the_store(self) -> list[str]:
        if waiting := [player for player in self.players if player.unconfirmed or not player.core.attached]:
            return [f"{player.core.name} is still waiting" for player in waiting]
        saved = EntityIndex(each.entity for each in self.audit().entities if each.place == "land")
        differences = []
        for player in self.players:
            view = player.core.view
            seen, there = entities_shown(view).items(), saved.visible_from(view.me.x, view.me.y).items()
            if seen != there:
                differences.append(f"{player.core.name} sees {seen - there}, and not {there - seen}")
            elif wrong := shown_assets(view).differences(stored_assets(saved.entities[view.me.id])):
                differences.append(f"{player.core.name} was shown {wrong[0]}")
            elif (applied := saved.entities[view.me.id]["last_command"]) != player.confirmed:
                differences.append(f"{player.core.name} took {player.confirmed} turns, but {applied} applied")
        return differences
