"""The world that release 0.1.0 recorded, migrated into a Redis that nobody runs it in."""

import contextlib
import functools

from shard.admin.repair import Repair, examine
from shard.plugins.registry import installed_games
from store.backup import backup_file
from store.backup.backup_keys import write_pieces
from store.client.connections import BlockingConnection
from store.world import format_1
from tessera.settings import Settings
from tests.support.live_world import ROOT

BACKUP = ROOT / "tests/compatibility/releases/0.1.0/world.backup"


@functools.cache
def pieces():
    with BACKUP.open("rb") as file:
        return [*format_1.convert(backup_file.read(file, "the recording")[1])]


class RecordedWorld:
    def __init__(self, url, pieces_instead=None):
        self.connection = BlockingConnection(url)
        self.redis = self.connection.client
        self.redis.flushdb()
        write_pieces(self.redis, pieces_instead or pieces())

    def problems(self):
        return examine(self.connection, installed_games().values()).problems

    def repair(self, **options):
        """Returns what it did, and what is left. As nothing runs, the world is its own snapshot."""
        work = Repair(
            self.connection,
            lambda: contextlib.nullcontext(self.connection),
            installed_games(),
            Settings(),
            **options,
        )
        return work.done, work.run().problems
