"""The real gateway, shard and store on a simulated clock, with the means to set players up in them."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from clients.python_bot.navigation import Place, steps
from loadtest.errors import Violation
from loadtest.playtest.season_players import Login, Player
from loadtest.verify.simulation.database import SimulatedDatabase
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.servers import SimulatedServers
from loadtest.verify.simulation.timeline import Process
from protocol.greed import NAME
from shard.containment import Activity, Guard
from shard.context import Timing
from shard.games.greed.content import Content
from shard.games.greed.game import Greed
from shard.games.greed.tools.audit import audit
from shard.games.greed.worldgen.land import Land
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.messages import Body, Teleport
from store.accounts.mailboxes import post_to_player
from store.client.connections import BlockingConnection
from store.world.reader import WorldReader

POLL_MS = 200
WAIT_MS = 30_000
LANDING_STEPS = 30


class SeasonWorld:
    """Empties the Redis, which must be the playtest's own."""

    def __init__(self, connection: BlockingConnection, plan: WorldPlan, content: Content, land: Land) -> None:
        self.connection, self.plan, self.content, self.land = connection, plan, content, land
        self.reader = WorldReader(connection.client, NAME)
        self.network = Network(random.Random(plan.seed))
        self.timeline = self.network.timeline
        self._clock = Process(self.timeline, "clock")
        self._failures: list[str] = []
        servers = SimulatedServers(SimulatedDatabase(connection, self.network), plan, self._make_game)
        for name in ("gateway-1", "shard-1"):
            servers.start(name)

    def _make_game(self) -> Greed:
        game = Greed(self.plan, self.content, Timing.tick_ms, self.land)
        # Once its shard has set its own.
        self.timeline.at(0, partial(self._watch_failures, game.guard))
        return game

    def _watch_failures(self, guard: Guard) -> None:
        report = guard.on_failure

        def on_failure(activity: Activity, error: Exception, is_bad_data: bool) -> None:
            self._failures.append(f"{activity} raised {error!r}")
            if report:
                report(activity, error, is_bad_data)

        guard.on_failure = on_failure

    def problems(self) -> list[str]:
        """The rules that failed, and what the audit finds, which includes all that is quarantined."""
        return [
            *self._failures,
            *(each.text for each in audit(self.reader, self.plan, self.content).problems),
        ]

    @property
    def now_s(self) -> int:
        return self._clock.unix_s()

    def skip_to(self, unix_s: int) -> None:
        self.timeline.skipped_s += max(0, unix_s - self.now_s)

    def wait(self, what: str, condition: Callable[[], object], limit_ms: int = WAIT_MS) -> None:
        if not self.timeline.run_until(condition, limit_ms, POLL_MS):
            raise Violation(f"{what} took more than {limit_ms // 1000} s")

    def log_in(self, players: Iterable[Player]) -> list[Login]:
        logins = [Login(player, self.network) for player in players]
        self.wait_for(logins, "a login")
        return logins

    def wait_for(self, logins: list[Login], what: str, limit_ms: int = WAIT_MS) -> None:
        self.wait(what, lambda: all(each.is_ready for each in logins), limit_ms)

    def log_out(self, logins: list[Login]) -> None:
        for login in logins:
            login.leave()
        self.wait("a logout", lambda: all(each.core.ended for each in logins))

    def post(self, player: Player, body: Body) -> None:
        self.connection.call(post_to_player(NAME, player.name, body.encode()))

    def teleport(self, goals: dict[Login, Place]) -> None:
        for login, (x, y) in goals.items():
            self.post(login.player, Teleport(x=x, y=y, receipt="season"))

        def landings() -> Iterator[bool]:
            for login, goal in goals.items():
                me = login.core.view.me
                yield login.core.attached and steps((me.x, me.y), goal) <= LANDING_STEPS

        self.wait("a teleport", lambda: all(landings()))
