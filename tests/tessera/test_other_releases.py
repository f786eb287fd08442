"""What a later release has stored is refused in one line, before anything is written."""

import sys
from unittest.mock import patch

import pytest
import typer.main

from protocol.greed import NAME
from shard.games.greed.content.loader import load_files
from shard.games.greed.worldgen.world_plan import WorldPlan
from store import keys
from store.backup import backup_file, backup_keys
from store.keys import KEY_PREFIX, WORLD_KEY
from store.world import content, identity
from tessera import cli
from tests.compatibility.recordings import all_recordings
from tests.support.redis_server import RedisServer
from tests.support.scripted_store import ScriptedStore

pytestmark = pytest.mark.slow

# For the commands that take a Redis and need more words than that.
ARGUMENTS = {
    "up": "--port 0 --data {folder}/data",
    "gateway": "--port 0",
    "backup": "{folder}/world.backup",
    "restore": "{backup} --overwrite",
    "map": "{folder}/map.png",
    "admin teleport": "Ada 1 1",
    "admin grant": "Ada --credits 1",
    "admin delete": "Ada --yes",
    "admin purge": "--yes",
    "admin move-zone": "1 1 shard-1",
}
NEWER = {
    "format 99": (WORLD_KEY, "format", 99),
    "generator 99": (f"{KEY_PREFIX}games", NAME, WorldPlan(seed=1, generator=99).encode()),
}


def commands_that_open_a_world(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_that_open_a_world(command, (*path, name))
        elif any("--redis" in parameter.opts for parameter in command.params):
            words = " ".join((*path, name))
            any_text = " ".join("Ada" for parameter in command.params if parameter.required)
            yield f"{words} {ARGUMENTS.get(words, any_text)}"


@pytest.fixture
def refusal(tmp_path, capsys):
    """Runs a command that must fail, and returns its one line."""

    def run(command, *more):
        words = command.format(folder=tmp_path, backup=all_recordings()[-1].world).split()
        # An Isles shard lowers its process's priority, and others take over its logging or signals.
        with (
            patch.object(sys, "argv", ["tessera", *words, *map(str, more)]),
            patch("os.nice"),
            patch("signal.signal"),
            patch("tessera.cli.servers.start_logging"),
            pytest.raises(SystemExit, match="1"),
        ):
            cli.main()
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run


@pytest.mark.parametrize("newer", NEWER)
def test_a_newer_world_is_refused_untouched(redis_server, refusal, newer):
    store = ScriptedStore(redis_server)
    store.redis.hset(*NEWER[newer])
    before = store.contents()
    commands = [*commands_that_open_a_world(typer.main.get_command(cli.build_app())), "shard --game isles"]
    assert len(commands) > 20
    for command in commands:
        line = refusal(command, "--redis", redis_server.url)
        assert line.startswith("error: this world") and newer in line, command
        assert store.contents() == before, command


@pytest.mark.parametrize("newer", NEWER)
def test_a_newer_data_folder_is_refused_untouched(tmp_path, refusal, newer):
    data = tmp_path / "newer"
    server = RedisServer(data)
    try:
        server.start()
        store = ScriptedStore(server)
        store.call(identity.open_game(NAME, WorldPlan(seed=1).encode()))
        store.redis.hset(*NEWER[newer])
    finally:
        server.kill()

    def saved_files():
        # Not the manifest, in which Redis 8 notes where it stopped.
        return {path: path.read_bytes() for path in data.glob("redis/appendonlydir/*.aof")}

    before = saved_files()
    assert before
    for command in ("audit", "backup {folder}/world.backup", "restore {backup} --overwrite", "up --port 0"):
        line = refusal(command, "--data", data)
        assert line.startswith("error: this world") and newer in line, command
        assert saved_files() == before, command
    assert not (tmp_path / "world.backup").exists()


def test_a_backup_that_needs_a_newer_generator_replaces_nothing(redis_server, refusal, tmp_path):
    """`test_backup` has those of a newer format."""
    store = ScriptedStore(redis_server)
    store.redis.hset(*NEWER["generator 99"])
    with (tmp_path / "newer").open("wb") as file:
        header = backup_file.Header(world_format=keys.FORMAT, taken_at_s=0)
        backup_file.write(file, header, backup_keys.read_pieces(store.redis))
    store.redis.hdel(*NEWER["generator 99"][:2])
    before = store.contents()

    assert "generator 99" in refusal("restore {folder}/newer --overwrite", "--redis", redis_server.url)
    assert store.contents() == before


def test_content_with_a_newer_field_is_refused_untouched(redis_server, refusal):
    store, (files, _) = ScriptedStore(redis_server), load_files(None)
    store.call(identity.open_game(NAME, WorldPlan(seed=1).encode()))
    newer = content.ContentVersion(files | {"rules.toml": files["rules.toml"] + b"gravity = 1\n"})
    store.call(content.open_content(NAME, newer))
    for command in ("shard", "map {folder}/map.png", "admin reload --shipped"):
        line = refusal(command, "--redis", redis_server.url)
        assert "this release cannot read" in line and "gravity" in line, command
        assert store.call(content.read_content(NAME)) == newer, command
