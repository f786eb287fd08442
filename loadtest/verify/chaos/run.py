"""A fault run: bursts of overlapping faults, a wait for recovery after each, and inspections in between."""

import asyncio
import itertools
import logging
import math
import random
import time
from collections import Counter
from dataclasses import dataclass

import numpy as np
import uvloop

from clients.python_bot.navigation import Place
from loadtest.bench.options import Progress, Results
from loadtest.errors import InvalidRun, LoadError
from loadtest.stored import read_stored
from loadtest.verify.chaos.bot import BotRecord
from loadtest.verify.chaos.bots import BotGroup, connected_bots
from loadtest.verify.chaos.checks import compare
from loadtest.verify.chaos.cluster import Cluster, throwaway_cluster
from loadtest.verify.chaos.faults import Fault, choose_faults
from loadtest.verify.chaos.findings import Finding
from loadtest.verify.chaos.holdings import find_flag
from loadtest.verify.chaos.places import find_corners, find_detours
from loadtest.verify.chaos.process import wait_until
from protocol.limits import PACE_MS
from shard.games.greed.content import load_content
from shard.games.greed.worldgen.world_plan import WorldPlan

WORLD_SIZE = 2048
BURST_FAULTS = (1, 6)
BURST_SPREAD_S = 1.5
BURST_GAP_S = (0.2, 0.8)
# Enemies are slow to come back, so after this many bursts the bots are inspected and sent to another corner.
BURSTS_PER_CORNER = 5
FIRST_CROSSING_LIMIT_S = 20
STILL_S = 2 * PACE_MS / 1000
SETTLE_LIMIT_S = 15


@dataclass(frozen=True)
class ChaosOptions:
    """The run ends at whichever limit it reaches first."""

    seed: int
    seconds: float = math.inf
    faults: float = math.inf


def find_failure(results: Results) -> str | None:
    if findings := results["findings"]:
        others = f", and {len(findings) - 1} more" if findings[1:] else ""
        return f"seed {results['seed']}: {findings[0]}{others}"
    if not results["faults"]:
        return str(InvalidRun("no fault took effect"))
    if not results["crossings"]:
        return str(InvalidRun("no bot crossed from one shard to another"))
    return None


def run_chaos(options: ChaosOptions, progress: Progress) -> Results:
    """Raises LoadError if the run cannot be made."""
    plan = WorldPlan(seed=options.seed, size=WORLD_SIZE)
    if not (corners := find_corners(plan, load_content(), random.Random(options.seed))):
        raise LoadError(f"the world of seed {options.seed} has no corner to fight on: choose another seed")
    detours, flag = find_detours(plan, load_content()), find_flag(plan, load_content())
    # The run's own connections meet the damage that it does, which is expected.
    logging.getLogger("store").addHandler(logging.NullHandler())

    async def run() -> Results:
        progress(f"starting the world of seed {options.seed}")
        async with (
            throwaway_cluster(plan) as cluster,
            connected_bots(cluster, corners[0], detours, flag, random.Random(options.seed)) as bots,
        ):
            return await _Run(options, cluster, bots, progress).run(corners)

    return uvloop.run(run())


class _Run:
    def __init__(self, options: ChaosOptions, cluster: Cluster, bots: BotGroup, progress: Progress) -> None:
        self._options = options
        self._cluster = cluster
        self._bots = bots
        self._progress = progress
        self._rng = random.Random(options.seed)
        self._injected: Counter[str] = Counter()
        self._recoveries_s: list[float] = []
        self._found: list[Finding] = []
        self._inspections = 0
        self._started = time.monotonic()

    async def run(self, corners: list[Place]) -> Results:
        await wait_until(lambda: any(each.crossings for each in self._bots.players), FIRST_CROSSING_LIMIT_S)
        self._started = time.monotonic()
        for corner in itertools.cycle(corners):
            self._bots.play_at(corner)
            for _ in range(BURSTS_PER_CORNER):
                if not self._is_over():
                    await self._burst()
            await self._inspect()
            self._progress(f"{self._injected.total()} faults in {time.monotonic() - self._started:.0f} s")
            if self._is_over():
                break
        records = self._bots.records()
        self._cluster.power_off()
        if not self._findings():
            await self._inspect_after_power_off(records)
        return self._result(records)

    def _findings(self) -> list[Finding]:
        return list(dict.fromkeys([*self._cluster.findings(), *self._bots.findings(), *self._found]))

    def _is_over(self) -> bool:
        return (
            bool(self._findings())
            or self._injected.total() >= self._options.faults
            or time.monotonic() - self._started >= self._options.seconds
        )

    async def _burst(self) -> None:
        rng = self._rng
        await asyncio.sleep(rng.uniform(*BURST_GAP_S))
        count = int(min(rng.randint(*BURST_FAULTS), self._options.faults - self._injected.total()))
        # Each has its own generator, so that the order in which they happen to run changes no draw.
        injections = [self._inject(fault, random.Random(rng.random())) for fault in choose_faults(rng, count)]
        if any(await asyncio.gather(*injections)):
            ended = time.monotonic()
            self._found += await self._bots.play_again()
            self._recoveries_s.append(time.monotonic() - ended)

    async def _inject(self, fault: Fault, rng: random.Random) -> bool:
        await asyncio.sleep(rng.uniform(0, BURST_SPREAD_S))
        if took_effect := await fault.inject(self._cluster, rng):
            self._injected[fault.kind] += 1
        return took_effect

    async def _inspect(self) -> None:
        for name in await self._cluster.wait_until_serving(self._cluster.servers):
            self._found.append(Finding("unrecovered", f"{name} has not come back"))
        if not self._found and self._cluster.corruption.flips:
            self._found += await self._cluster.corruption.repair() or await self._bots.play_again()
        if not self._found:
            self._found += await self._bots.pause()
        if self._found:
            return
        # A blow or a teleport may still be on its way. Only a difference that lasts is damage.
        deadline = time.monotonic() + SETTLE_LIMIT_S
        while True:
            records = self._bots.records()
            await asyncio.sleep(STILL_S)
            differences = await self._compare(records)
            if (not differences and records == self._bots.records()) or time.monotonic() > deadline:
                break
        self._found += differences
        self._inspections += 1

    async def _inspect_after_power_off(self, records: list[BotRecord]) -> None:
        """With no server left to correct a bot's view, what it was shown must have reached the disk."""
        if await self._cluster.wait_until_serving([self._cluster.redis]):
            self._found.append(Finding("unrecovered", "redis has not come back"))
        else:
            self._found += await self._compare(records, is_cut_off=True)
            self._inspections += 1

    async def _compare(self, records: list[BotRecord], *, is_cut_off: bool = False) -> list[Finding]:
        stored = await asyncio.to_thread(read_stored, self._cluster.redis_group.primary.local.url)
        return compare(records, stored, is_cut_off=is_cut_off)

    def _recovery_s(self, share: float) -> float | None:
        """Over bursts: from the end of its last fault until every bot has had a new turn confirmed.

        A kill, SIGTERM or cut ends at once, so restarts and leases count. A freeze, delay or held request
        ends when it is lifted.
        """
        return float(np.quantile(self._recoveries_s, share, method="higher")) if self._recoveries_s else None

    def _result(self, records: list[BotRecord]) -> Results:
        findings = self._findings()
        kinds = Counter(finding.kind for finding in findings)
        succeeded = sum((player.policy.succeeded for player in self._bots.players), Counter[str]())
        reports = Counter(report.kind for record in records for report in record.reports)
        return {
            "seed": self._options.seed,
            "seconds": time.monotonic() - self._started,
            "faults": self._injected.total(),
            "faults_by_kind": dict(sorted(self._injected.items())),
            "bursts": len(self._recoveries_s),
            "inspections": self._inspections,
            "repairs": self._cluster.corruption.repairs,
            "lockouts": sum(player.lockouts for player in self._bots.players),
            "bots": len(records),
            "turns": sum(record.confirmed for record in records),
            "actions": dict(sorted(succeeded.items())),
            "crossings": sum(player.crossings for player in self._bots.players),
            "kills": len({unit for record in records for unit in record.seen_destroyed}),
            "deaths": sum(record.mech.deaths for record in records),
            "claims": succeeded["claim"],
            "captures": reports["captured"],
            "parcels": reports["captured"] + reports["wild"] + reports["season"],
            "lost": kinds["lost"],
            "duplicated": kinds["duplicated"],
            "unsound": kinds["unsound"],
            "unrecovered": kinds["unrecovered"],
            "crashes": kinds["crash"],
            "recovery_p50_s": self._recovery_s(0.5),
            "recovery_p99_s": self._recovery_s(0.99),
            "findings": [finding.text for finding in findings],
        }
