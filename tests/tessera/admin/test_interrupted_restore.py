"""At every instant of `restore --overwrite`, one whole world is there: the old one or the new one."""

import contextlib
import itertools
import shutil
from pathlib import Path

import pytest

from protocol.common.cli import CommandError
from store.backup import backup_file, backup_keys, snapshot, staging
from store.backup.backup_keys import PREFIX, STAGING
from store.backup.restore import replacing
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.keys import WORLD_KEY
from store.local.saved_world import SavedWorld
from store.world import presence
from tessera.admin.backup import back_up
from tessera.admin.restore import restore
from tessera.settings import Settings
from tests.support.external_redis import ExternalRedis
from tests.support.greed.stored_world import StoredWorld
from tests.support.interrupts import before_round_trip, kill_at
from tests.support.redis_server import RedisServer, redis_program

pytestmark = pytest.mark.slow

DOCUMENTED_RULE = next(
    line for line in (Path(__file__).parents[3] / "docs/redis.md").open() if line.startswith("user game on")
)
# Every restore changes these.
VOLATILE = (b"world", b"admin-log", b"game:greed:shard", b"game:greed:owners", b"game:greed:called")


def contents(client):
    pieces = backup_keys.read_pieces(client, lambda name: not name.startswith(VOLATILE))
    return client.hget(WORLD_KEY, "id"), {(each.name, *map(tuple, sorted(each.items))) for each in pieces}


@pytest.fixture(scope="module")
def backups(tmp_path_factory):
    """Two worlds' files, each with its contents."""
    folder, made = tmp_path_factory.mktemp("backups"), []
    for name in ("old", "new"):
        with RedisServer(folder / name) as server:
            client = StoredWorld(server.url).client
            client.mset({PREFIX + name.encode(): 1, PREFIX + b"both": name})
            back_up(Settings(redis=server.url), folder / f"{name}.backup", overwrite=False)
            made.append((folder / f"{name}.backup", contents(client)))
    return made


@pytest.fixture(autouse=True)
def many_steps(monkeypatch):
    monkeypatch.setattr(staging, "COMMANDS_AT_ONCE", 15)


class Target:
    """A Redis with the old world in it."""

    def __init__(self, url, client, backups):
        self.settings, self.client = Settings(redis=url), client
        (self._old_file, self.old), (self.file, self.new) = backups
        self.reset()

    def reset(self):
        restore(self.settings, self._old_file, overwrite=True)
        assert self.client.keys(PREFIX + STAGING + b"*") == []

    def restore(self):
        restore(self.settings, self.file, overwrite=True)

    def which(self):
        return ("old", "new")[[self.old, self.new].index(contents(self.client))]


@pytest.fixture
def target(redis_server, backups):
    return Target(redis_server.url, BlockingConnection(redis_server.url).client, backups)


def test_killed_before_any_round_trip(target):
    seen, step = set(), 0
    while kill_at(step, target.restore):
        seen.add((target.which(), bool(target.client.keys(PREFIX + STAGING + b"key:*"))))
        target.reset()
        step += 1
    assert seen == {("old", False), ("old", True), ("new", False)}


@pytest.mark.parametrize("fault", ["dies", "fills up"])
def test_redis_fails_before_any_round_trip(target, redis_server, fault):
    def fill_up():
        target.client.config_set("maxmemory", 1)

    seen = set()
    for step in itertools.count():
        with before_round_trip(step, redis_server.kill if fault == "dies" else fill_up) as has_failed:
            try:
                failure = target.restore() or ""
            except (StoreError, CommandError) as error:
                failure = str(error)
        if not has_failed:
            break
        redis_server.start() if fault == "dies" else target.client.config_set("maxmemory", 0)
        seen.add(found := target.which())
        assert found == "new" or failure
        assert found == "old" or "nothing was restored" not in failure
        assert fault == "dies" or not target.client.keys(PREFIX + STAGING + b"*")
        target.reset()
    assert seen == {"old", "new"}


def test_redis_dies_while_it_writes_the_swap_down(target, redis_server):
    target.restore()
    redis_server.kill()
    (log,) = redis_server.socket.parent.rglob("*.incr.aof")
    log.write_bytes(log.read_bytes().rpartition(b"RENAME")[0])
    redis_server.start()
    assert target.which() == "old"


def test_the_documented_rule_is_enough_and_any_command_may_be_denied(tmp_path, backups):
    with ExternalRedis(tmp_path) as servers:
        server = servers.redis(DOCUMENTED_RULE)
        target = Target(f"redis://game:secret@{server.address}", server.client, backups)
        server.client.config_resetstat()
        target.restore()
        used = {name.removeprefix("cmdstat_") for name in server.client.info("commandstats")}
        assert {"rename", "unlink", "xadd"} < used and target.which() == "new"
        for command in sorted(used - {"config|resetstat", "auth", "hello"}):
            target.reset()
            server.client.execute_command("ACL SETUSER game", f"-{command}")
            with contextlib.suppress(StoreError, CommandError):
                target.restore()
            server.client.execute_command("ACL SETUSER game", f"+{command}")
            assert target.which() == "old" or command not in ("rename", "unlink")


def test_leftovers_are_in_no_backup_and_fill_no_redis_for_good(target, tmp_path):
    step = 0
    while not target.client.keys(PREFIX + STAGING + b"key:*"):
        assert kill_at(step := step + 1, target.restore)
    back_up(target.settings, tmp_path / "file", overwrite=False)
    with (tmp_path / "file").open("rb") as file:
        assert not [piece for piece in backup_file.read(file, "it")[1] if b"staging" in piece.name]

    used = target.client.info("memory")["used_memory"]
    target.client.setrange(PREFIX + STAGING + b"key:large", 8 << 20, "end")
    target.client.config_set("maxmemory", used + (4 << 20))
    target.restore()
    assert target.which() == "new"


@pytest.mark.parametrize("meanwhile", ["a server starts", "a turn is saved", "a key is evicted", "a restore"])
def test_nothing_is_swapped_after(target, meanwhile):
    connection = BlockingConnection(target.settings.redis)

    def pieces():
        with target.file.open("rb") as file:
            yield from backup_file.read(file, "it")[1]
        if meanwhile == "a server starts":
            connection.call(presence.announce(presence.Process("gateway", "gate-7", 1, None)))
        elif meanwhile == "a turn is saved":
            target.client.hincrby(WORLD_KEY, "commits")
        elif meanwhile == "a key is evicted":
            assert target.client.delete(PREFIX + STAGING + b"key:both")
        else:
            target.reset()

    with (
        pytest.raises(StoreError, match="nothing was restored"),
        replacing(connection, overwrite=True) as swap_in,
    ):
        swap_in(pieces())
    assert (target.which(), target.client.keys(PREFIX + STAGING + b"*")) == ("old", [])


@pytest.mark.parametrize("had_world", [True, False])
def test_a_folder_is_killed_before_any_change_of_a_file(tmp_path, backups, had_world):
    (old_file, old), (file, new) = backups
    restore(Settings(data=tmp_path / "old"), old_file, overwrite=False)

    def found_in(saved):
        if not saved.has_had_world():
            return None
        with snapshot.open_log(saved.parts(), redis_program()) as copy:
            return contents(copy.client)

    seen = []
    for step in itertools.count():
        saved = SavedWorld(tmp_path / str(step))
        if had_world:
            shutil.copytree(tmp_path / "old", saved.data)
        settings = Settings(data=saved.data)
        was_killed = kill_at(step, lambda to=settings: restore(to, file, overwrite=True), folder=saved.data)
        saved.recover()
        seen.append([old if had_world else None, new].index(found_in(saved)))
        if not was_killed:
            break
    assert seen == sorted(seen) and seen.count(0) > 5 and seen.count(1) > 1
