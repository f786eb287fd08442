"""The bits that a simulation has flipped, and the repair of its world once the faults have stopped."""

import contextlib
import logging
import random
from collections.abc import Iterator, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any
from urllib.parse import quote

from loadtest.errors import Violation
from loadtest.verify.bit_flips import Flip, flip_a_bit
from loadtest.verify.simulation.faulty_database import SPARE, FaultyDatabase
from loadtest.verify.simulation.oracle import Oracle
from protocol.greed import NAME
from shard.admin.repair import Repair, examine
from shard.games.greed.content.stored import read_content_version
from shard.games.greed.plugin import PLUGIN
from store.client.connections import BlockingConnection
from store.client.requests import Request
from store.client.transport import Reply
from store.world.content import open_content
from store.world.reader import WorldReader

log = logging.getLogger(__name__)

_read_content_version = cache(read_content_version)


class _RepairConnection(BlockingConnection):
    def __init__(self, url: str, oracle: Oracle) -> None:
        super().__init__(url)
        self._oracle = oracle

    def send(self, request: Request[Any]) -> Reply:
        if isinstance(reply := super().send(request), list) and reply[0] == b"ok":
            self._oracle.see_saved(request, is_repair=True)
        return reply


class SimulatedCorruption:
    def __init__(
        self, connection: BlockingConnection, database: FaultyDatabase, oracle: Oracle, rng: random.Random
    ) -> None:
        self.flips: list[Flip] = []
        self._connection = connection
        self._url = f"unix://{quote(connection.client.get_connection_kwargs()['path'])}"
        self._database = database
        self._oracle = oracle
        self._rng = rng
        # An audit requires some, and the simulation's has the same things in it.
        connection.call(open_content(NAME, _read_content_version(None)[0]))

    def flip_bit(self) -> bool:
        is_first = not self._oracle.expects_damage
        sections = self._sections() if is_first else None
        if (flip := flip_a_bit(self._connection.client, self._rng, self.flips)) is None:
            return False
        log.info("flipped a bit in %s of %s", flip.field, flip.key)
        self.flips.append(flip)
        self._database.counts[f"bits_flipped_in_{flip.kind}"] += 1
        self._oracle.expects_damage = True
        # A feed is for its reader to check, and a journal also has sections that nothing will read again.
        if is_first and flip.kind != "feed" and (flip.kind != "journal" or self._sections() != sections):
            with self._snapshot() as copy:
                if not examine(copy, [PLUGIN]).problems:
                    raise Violation(f"the audit has missed a flipped bit in {flip.field} of {flip.key}")
        return True

    def _sections(self) -> list[Sequence[bytes]]:
        return [saved.sections for _, saved, _ in WorldReader(self._connection.client, NAME).zones()]

    def repair(self) -> None:
        """As `tessera repair --mend --write-off` does."""
        reader = WorldReader(self._connection.client, NAME)
        ledger = reader.ledger()
        with contextlib.closing(_RepairConnection(self._url, self._oracle)) as live:
            repair = Repair(
                live, self._snapshot, {NAME: PLUGIN}, SimpleNamespace(content=None), write_off=True
            )
            left = repair.run()
        for step in repair.done:
            log.info("repair: %s", step)
        self._database.counts["repair_steps"] += len(repair.done)
        if left.problems:
            raise Violation(f"after a repair, {left.problems[0].text}")
        if reader.ledger() != ledger:
            self._database.counts["write_offs"] += 1
            if not (
                self._oracle.has_seen_loss or any(flip.kind in ("ledger", "inbox") for flip in self.flips)
            ):
                raise Violation("a repair had to write off what no flipped bit explains")

    @contextlib.contextmanager
    def _snapshot(self) -> Iterator[BlockingConnection]:
        with (
            self._database.copied(),
            contextlib.closing(BlockingConnection(f"{self._url}?db={SPARE}")) as copy,
        ):
            yield copy
