"""One bot of a fault run, and its own record of what the world told it."""

import asyncio
import math
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace

from clients.python_bot import Bot, Disconnected, Entity, Refused, notices
from clients.python_bot.errors import ROLLED_BACK
from clients.python_bot.navigation import Place
from loadtest.verify.assets import Assets, destroyed_for_good, shown_assets
from loadtest.verify.chaos.cluster import Cluster
from loadtest.verify.chaos.findings import Finding
from loadtest.verify.random_policy import RandomPolicy
from loadtest.verify.rule_faults import shows_failed_rule
from protocol.session import ErrorCode
from shard.grid.zone_ids import zone_at

PAUSE_POLL_S = 0.05
LOGIN_RETRY_S = 0.5
# A blocked arrival lands a few tiles off. Anything farther was a teleport, or a death.
LONGEST_STEP = 4


@dataclass
class BotRecord:
    name: str
    mech: Entity
    assets: Assets
    """Both as they were last shown."""
    confirmed: int = 0
    seen_destroyed: set[int] = field(default_factory=set)
    reports: list[notices.Report] = field(default_factory=list)
    """Of holdings, the newest first."""


class ChaosBot:
    def __init__(self, name: str, bot: Bot, cluster: Cluster, corner: Place, rng: random.Random) -> None:
        self.name = name
        self.bot = bot
        self.corner = corner
        self.detour: Place | None = None
        """Where it has been sent instead, for a while."""
        self.is_paused = False
        self.is_locked_out = False
        """It has been told that its saved player is damaged."""
        self.unconfirmed = self.lockouts = 0
        self.crossings = 0
        """Steps from one shard's zone into another's."""
        self.findings: list[Finding] = []
        self.confirmed_since = -math.inf
        """When the latest turn that has been confirmed was taken."""
        self._cluster = cluster
        self.policy = RandomPolicy(rng)
        self._record = BotRecord(name, replace(bot.me), shown_assets(bot.view))

    @property
    def spot(self) -> Place:
        return self.detour or self.corner

    def record(self) -> BotRecord:
        self._observe()
        assets = shown_assets(self.bot.view)
        return replace(self._record, assets=assets, seen_destroyed=set(self._record.seen_destroyed))

    async def play(self) -> None:
        """Take one turn after another. Run it several times over to keep several turns unconfirmed."""
        while True:
            if self.is_paused or self.is_locked_out:
                await asyncio.sleep(PAUSE_POLL_S)
                continue
            try:
                await self._take_turn()
            except Disconnected as error:
                if self._is_for_damage(error):
                    self.is_locked_out = True
                    continue
                if error.code != ROLLED_BACK:
                    self.findings.append(Finding("unrecovered", f"{self.name} was thrown out: {error}"))
                    return
                self.findings.append(Finding("lost", f"{self.name} found the world rolled back"))

    async def come_back_after_lockouts(self, log_in: Callable[[str], Awaitable[Bot]]) -> None:
        """`log_in` takes a token."""
        while True:
            await asyncio.sleep(LOGIN_RETRY_S)
            if not self._is_for_damage(self.bot.ended):
                continue
            self.is_locked_out = True
            try:
                self.bot = await log_in(self.bot.token)
            except (Disconnected, OSError):
                continue
            # Those that were on their way may or may not have been applied.
            if (applied := self.bot._core.last_confirmed) < self._record.confirmed:
                self.findings.append(Finding("lost", f"{self.name} came back without its last turns"))
            self._record.confirmed, self.is_locked_out = applied, False
            self.lockouts += 1

    def _is_for_damage(self, end: Disconnected | None) -> bool:
        return end is not None and end.code == ErrorCode.DAMAGED and self._cluster.corruption.has_begun

    async def _take_turn(self) -> None:
        taken_at = time.monotonic()
        self._observe()  # Before the policy takes the notices.
        command = self.policy.choose(self.bot.view, self.bot.notices, self.spot)
        self.unconfirmed += 1
        try:
            self.policy.note(command.verb, await command.send(self.bot))
            self.confirmed_since = taken_at
            if taken_at > self._cluster.redis_group.empty_since:
                self.findings.append(Finding("lost", f"{self.name} played a turn while Redis was empty"))
        except Refused:
            pass  # It has used up its number all the same.
        finally:
            self.unconfirmed -= 1
        self._record.confirmed += 1
        self._observe()

    def _observe(self) -> None:
        before, now = self._record.mech, replace(self.bot.me)
        self._record.mech = now
        known = self._record.reports
        self._record.reports = [*(each for each in self.bot.view.estate.reports if each not in known), *known]
        if shows_failed_rule(self.bot.view, self.bot.notices):
            self.findings.append(Finding("unsound", f"{self.name} was shown the work of a rule that failed"))
        if now.id != before.id or now.deaths < before.deaths:
            self.findings.append(Finding("lost", f"{self.name} was shown {before}, and later {now}"))
        if abs(now.x - before.x) + abs(now.y - before.y) <= LONGEST_STEP:
            owners = {self._cluster.owners.get(zone_at(each.x, each.y)) for each in (before, now)}
            self.crossings += len(owners - {None}) == 2
        while self.bot.events:
            self._record.seen_destroyed.update(destroyed_for_good(self.bot.events.popleft()))
