"""One bot of a fault run, and its own record of what the world told it."""

import asyncio
import math
import random
import time
from dataclasses import dataclass, field, replace

from clients.python_bot import Bot, Disconnected, Entity, EventKind, Kind, Refused
from clients.python_bot.errors import ROLLED_BACK
from loadtest.belongings import Belongings, shown_belongings
from loadtest.chaos.cluster import Cluster
from loadtest.chaos.corners import Place
from loadtest.chaos.findings import Finding
from loadtest.chooser import Chooser
from loadtest.raising_rules import shows_failed_rule
from shard.games.greed.zone_ids import zone_at

REST_POLL_S = 0.05
# A blocked arrival lands a few tiles off. Anything farther was a teleport, or a death.
LONGEST_STEP = 4


@dataclass
class Record:
    name: str
    mech: Entity
    belongings: Belongings
    """Both as they were last shown."""
    confirmed: int = 0
    seen_destroyed: set[int] = field(default_factory=set)


class Player:
    def __init__(self, name: str, bot: Bot, cluster: Cluster, corner: Place, rng: random.Random) -> None:
        self.name = name
        self.bot = bot
        self.corner = corner
        self.outing: Place | None = None
        """Where it has been sent instead, for a while."""
        self.is_resting = False
        self.unconfirmed = self.crossings = 0
        self.findings: list[Finding] = []
        self.answered_since = -math.inf
        """When the latest turn that has been confirmed was taken."""
        self._cluster = cluster
        self.chooser = Chooser(rng)
        self._record = Record(name, replace(bot.me), shown_belongings(bot.view))

    @property
    def spot(self) -> Place:
        return self.outing or self.corner

    def record(self) -> Record:
        self._look()
        belongings = shown_belongings(self.bot.view)
        return replace(self._record, belongings=belongings, seen_destroyed=set(self._record.seen_destroyed))

    async def play(self) -> None:
        """Take one turn after another. Run it several times over to keep several turns unconfirmed."""
        while True:
            if self.is_resting:
                await asyncio.sleep(REST_POLL_S)
                continue
            try:
                await self._take_turn()
            except Disconnected as error:
                if error.code != ROLLED_BACK:
                    self.findings.append(Finding("unrecovered", f"{self.name} was thrown out: {error}"))
                    return
                self.findings.append(Finding("lost", f"{self.name} found the world rolled back"))

    async def _take_turn(self) -> None:
        taken_at = time.monotonic()
        self._look()  # Before the chooser takes the notices.
        command = self.chooser.choose(self.bot.view, self.bot.notices, self.spot)
        self.unconfirmed += 1
        try:
            self.chooser.note(command.verb, await command.send(self.bot))
            self.answered_since = taken_at
            if taken_at > self._cluster.redises.empty_since:
                self.findings.append(Finding("lost", f"{self.name} played a turn while Redis was empty"))
        except Refused:
            pass  # It has used up its number all the same.
        finally:
            self.unconfirmed -= 1
        self._record.confirmed += 1
        self._look()

    def _look(self) -> None:
        before, now = self._record.mech, replace(self.bot.me)
        self._record.mech = now
        if shows_failed_rule(self.bot.view, self.bot.notices):
            self.findings.append(Finding("unsound", f"{self.name} was shown the work of a rule that failed"))
        if now.id != before.id or now.deaths < before.deaths:
            self.findings.append(Finding("lost", f"{self.name} was shown {before}, and later {now}"))
        if abs(now.x - before.x) + abs(now.y - before.y) <= LONGEST_STEP:
            owners = {self._cluster.owners.get(zone_at(each.x, each.y)) for each in (before, now)}
            self.crossings += len(owners - {None}) == 2
        while self.bot.events:
            event = self.bot.events.popleft()
            if event.kind == EventKind.DESTROYED and event.target and event.target.kind == Kind.HOSTILE:
                self._record.seen_destroyed.add(event.target.id)
