"""One playtest: a new player follows the quests in a new world, on a simulated clock and network."""

import random
from dataclasses import asdict

from clients.python_bot.pilots.settler import Settler
from clients.python_bot.pilots.tactics import Doctrine
from loadtest.bench.options import Results
from loadtest.errors import Violation
from loadtest.playtest.player import PilotedClient
from loadtest.verify.simulation.database import SimulatedDatabase
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.servers import SimulatedServers
from loadtest.verify.simulation.timeline import Process
from protocol.greed import NAME
from shard.context import Timing
from shard.games.greed.content import Content
from shard.games.greed.game import Greed
from shard.games.greed.tools.audit import audit
from shard.games.greed.worldgen.world_plan import WorldPlan
from store.client.connections import BlockingConnection
from store.world.reader import WorldReader

POLL_MS = 1000
SETTLE_MS = 2000
# Of game time without a quest being finished. This is what bounds a playtest.
STALL_LIMIT_S = 1500


class Playtest:
    """Empties the Redis, which must be the playtest's own."""

    def __init__(
        self,
        connection: BlockingConnection,
        plan: WorldPlan,
        content: Content,
        doctrine: Doctrine = "counters",
    ) -> None:
        self._reader = WorldReader(connection.client, NAME)
        self._plan = plan
        self._content = content
        self.network = network = Network(random.Random(plan.seed))
        self.timeline = network.timeline
        servers = SimulatedServers(
            SimulatedDatabase(connection, network), plan, lambda: Greed(plan, content, Timing.tick_ms)
        )
        for name in ("gateway-1", "shard-1"):
            servers.start(name)
        pilot = Settler(random.Random(plan.seed), doctrine)
        self.player = PilotedClient(Process(self.timeline, "Playtester"), network, pilot)

    def run(self, quests: int | None = None) -> Results:
        """Play until so many quests are finished, or all, and then audit the world."""
        total = len(self._content.quests)
        try:
            self._play(min(quests or total, total))
            failure = None
        except Violation as error:
            failure = str(error)
        game_s = round(self.timeline.now_ms / 1000)
        if self.player.core.ended is None:
            self.player.playing = False
            self.timeline.run_for(SETTLE_MS)
        if problems := audit(self._reader, self._plan, self._content).problems:
            failure = f"the audit found that {problems[0].text}"
        stats, view = self.player.stats, self.player.core.view
        deaths, level, credits = (
            (view.me.deaths, view.me.level, view.me.credits) if view.entities else (0, 0, 0)
        )
        return {
            "seed": self._plan.seed,
            "quests_done": len(stats.quests),
            "quests_total": total,
            "deaths": deaths,
            "level": level,
            "credits": credits,
            "game_s": game_s,
            "fight_turn_share": round(stats.fight_turns / max(1, stats.turns), 3),
            "failure": failure,
            "digest": self.timeline.digest(),
            **asdict(stats),
            "commands": dict(stats.commands),  # asdict garbles a Counter.
        }

    def _play(self, quests: int) -> None:
        finished = self.player.stats.quests
        while (done := len(finished)) < quests:
            if not self.timeline.run_until(lambda: len(finished) > done, STALL_LIMIT_S * 1000, POLL_MS):
                tasks = ", ".join(task.title for task in self.player.core.view.quests.tasks)
                raise Violation(f"the bot finished no quest in {STALL_LIMIT_S} s; still open: {tasks}")
