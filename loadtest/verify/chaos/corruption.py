"""The bits that a fault run has flipped, and the `tessera repair` that it then runs on the live world."""

import asyncio
import contextlib
import json
import random
import subprocess
from typing import Any

import redis

from loadtest.verify.bit_flips import Flip, flip_a_bit
from loadtest.verify.chaos.findings import Finding
from loadtest.verify.chaos.redis_group import RedisGroup
from loadtest.world import TESSERA, environment_of
from store.local.process_group import ProcessGroup


class LiveCorruption:
    def __init__(self, redis_group: RedisGroup, group: ProcessGroup) -> None:
        self.flips: list[Flip] = []
        """Since the last repair."""
        self.has_begun = False
        self.repairs = 0
        self._redis_group = redis_group
        self._group = group
        self._lock = asyncio.Lock()

    async def flip_bit(self, rng: random.Random) -> bool:
        async with self._lock:
            if not self._redis_group.primary.server.is_serving:
                return False
            self.has_begun = True
            client = self._redis_group.primary.connection.client
            # Where the reply is lost, a bit may have flipped all the same.
            flip: Flip | None = Flip("unknown", "")
            with contextlib.suppress(redis.ConnectionError, redis.TimeoutError):
                flip = await asyncio.to_thread(flip_a_bit, client, rng, self.flips)
            self.flips += [flip] if flip else []
            return bool(flip and flip.field)

    async def repair(self) -> list[Finding]:
        """It writes off only where a flipped bit can explain a loss, or that would hide any other."""
        if not self.flips:
            return []
        problems = await self._run_repair("--mend")
        is_explained = any(flip.may_lose for flip in self.flips)
        if problems and (is_explained or all(each["kind"] != "ledger" for each in problems)):
            problems = await self._run_repair("--mend", "--write-off")
        places = ", ".join(f"{flip.field} of {flip.key}" for flip in self.flips)
        self.flips = []
        self.repairs += 1
        return [Finding("unsound", f"after a repair of {places}, {each['text']}") for each in problems]

    async def _run_repair(self, *options: str) -> list[dict[str, Any]]:
        repair = self._group.spawn(
            [*TESSERA, "repair", "--json", *options],
            env=environment_of({"redis": self._redis_group.primary.local.url}),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        report, errors = await asyncio.to_thread(repair.communicate)
        if not report:
            return [{"kind": "failed", "text": errors.decode().strip().rpartition("\n")[2]}]
        return list(json.loads(report)["problems"])
