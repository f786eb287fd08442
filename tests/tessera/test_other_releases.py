"""A world of another release is refused before anything is written to it."""

import sys
from unittest.mock import patch

import pytest

from shard.games.greed.world import NAME, WorldPlan
from store.requests import KEY_PREFIX, WORLD_KEY
from tessera import cli
from tests.support.scripted_store import ScriptedStore

COMMANDS = (
    "up --port 0 --data {folder}/data",
    "shard",
    "shard --game isles",
    "gateway --port 0",
    "status",
    "ops",
    "backup {folder}/world.backup",
    "audit",
    "map {folder}/map.png",
    "admin teleport Ada 1 1",
    "admin ban Ada",
    "admin announce hello",
    "admin reload",
)
NEWER = {
    "format 99": (WORLD_KEY, "format", 99),
    "generator 99": (f"{KEY_PREFIX}games", NAME, WorldPlan(seed=1, generator=99).encode()),
}


@pytest.mark.parametrize("newer", NEWER)
def test_a_newer_world_is_refused_untouched(redis_server, tmp_path, capsys, newer):
    store = ScriptedStore(redis_server)
    store.redis.hset(*NEWER[newer])
    before = store.contents()
    for command in COMMANDS:
        words = ["tessera", *command.format(folder=tmp_path).split(), "--redis", redis_server.url]
        # An Isles shard lowers its process's priority, and a server takes over its logging.
        with (
            patch.object(sys, "argv", words),
            patch("os.nice"),
            patch("tessera.cli.serving.start_logging"),
            pytest.raises(SystemExit, match="1"),
        ):
            cli.main()
        (line,) = capsys.readouterr().err.splitlines()
        assert line.startswith("error: this world") and newer in line, command
        assert store.contents() == before, command
