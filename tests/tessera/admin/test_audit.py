import asyncio
import json

import pytest
import redis

from loadtest.world import throwaway_world
from protocol.common.cli import CommandError
from store.keys import KEY_PREFIX, WORLD_KEY
from store.world.commits import Location
from tessera.admin.audit import MAX_SHOWN_PROBLEMS, audit_world
from tessera.data_folder import lock_data_folder
from tessera.settings import Settings
from tests.support.border_bots import WORLD, crossing_bots
from tests.support.greed.stored_world import EAST, StoredWorld
from tests.support.live_world import call_tessera, run_tessera
from tests.support.redis_server import RedisServer

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


def files_in(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


async def test_a_world_is_sound_and_undisturbed_while_bots_cross_between_shards():
    with throwaway_world({**WORLD, "shards": 2}) as world, redis.Redis.from_url(world.redis_url) as client:
        async with crossing_bots(world.url, world.redis_url, 8) as crowd:
            before = client.hmget(WORLD_KEY, "epoch", "server")
            for _ in range(6):
                result = await asyncio.to_thread(audit_world, Settings(data=world.data))
                assert (result.problems, result.counts["units"]) == ([], 8)
            # A server compares Redis's identity only when it connects.
            client.client_kill_filter(_type="normal", skipme=True)
            await crowd.cross(2)
            await crowd.stop()
            assert client.hmget(WORLD_KEY, "epoch", "server") == before
            assert not any(walker.unknown_outcomes for walker in crowd.walkers)


def test_json_is_one_object_whether_sound_or_not(server, tmp_path):
    world = StoredWorld(server.url)
    counts = world.audit().counts | {"matches": 0}
    sound = call_tessera("audit", "--json", "--data", tmp_path)
    assert (sound.returncode, sound.stderr) == (0, "")
    assert json.loads(sound.stdout) == {"sound": True, "problems": [], "unchecked": [], "counts": counts}

    world.commit(ledger={"credits.created": 1})
    unsound = run_tessera("audit", "--json", "--redis", server.url)
    problem = {"kind": "ledger", "text": "the world holds 40 credits, but the ledger says 41"}
    assert (unsound.returncode, unsound.stderr) == (1, "")
    assert json.loads(unsound.stdout) == {
        "sound": False,
        "problems": [problem],
        "unchecked": [],
        "counts": counts,
    }


def test_a_long_list_is_capped_but_shows_every_kind(server, tmp_path):
    world = StoredWorld(server.url)
    world.commit(locations={account: Location(EAST) for account in range(100, 150)})
    world.client.rpush(f"{KEY_PREFIX}game:greed:set-aside", "junk")
    done = call_tessera("audit", "--data", tmp_path)
    _, *shown, more, verdict = done.stdout.splitlines()
    assert (done.returncode, len(shown)) == (1, MAX_SHOWN_PROBLEMS)
    assert shown[0] == "  location: account 100 is listed in zone 1,0, but its mech is nowhere"
    assert shown[-1].startswith("  set_aside: ")
    assert f"and {51 - MAX_SHOWN_PROBLEMS} more" in more
    assert verdict == "The world is NOT sound: 51 problems (location: 50, set_aside: 1)."


def test_a_crashed_world_is_audited_and_left_as_it_was(server, tmp_path):
    counts = StoredWorld(server.url).audit().counts | {"matches": 0}
    server.kill()
    (log,) = tmp_path.rglob("*.incr.aof")
    log.write_bytes(log.read_bytes() + b"*3\r\n$3\r\nSET\r\n$4\r\nto")
    before = files_in(tmp_path)
    result = audit_world(Settings(data=tmp_path))
    assert (result.problems, result.counts) == ([], counts)
    assert files_in(tmp_path) == before


def test_the_files_of_a_world_that_is_starting_are_not_read(server, tmp_path):
    StoredWorld(server.url)
    server.kill()
    with lock_data_folder(tmp_path), pytest.raises(CommandError, match="its Redis does not answer"):
        audit_world(Settings(data=tmp_path))


def test_an_unreadable_plan_is_a_problem(server, tmp_path):
    StoredWorld(server.url).client.hset(f"{KEY_PREFIX}games", "greed", "junk")
    assert [problem.kind for problem in audit_world(Settings(data=tmp_path)).problems] == ["unreadable"] * 2


def test_no_world_is_never_sound(server, tmp_path):
    for data, expected in [(tmp_path, "holds no world"), (tmp_path / "absent", "no world is running")]:
        done = call_tessera("audit", "--json", "--data", data)
        (line,) = done.stderr.splitlines()
        assert (done.returncode, done.stdout) == (1, "")
        assert expected in line
    assert not (tmp_path / "absent").exists()
