"""Under running servers, Redis comes back empty, older, weaker or with another world, or denies a write."""

import asyncio
import contextlib
import json
import shutil
import urllib.error

import pytest

from clients.python_bot import connect
from store.keys import KEY_PREFIX
from tests.support.bots import StraightWalk, new_name, place
from tests.support.live_world import LiveWorld, call_tessera, error_line, fetch, read_metrics
from tests.support.redis_server import RedisServer
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lost")
    with RedisServer(folder / "own") as redis, LiveWorld(redis=redis.url, world_size=4096).init() as world:
        world.redis, world.folder = redis, folder
        yield world.up()
        assert "Traceback" not in world.supervisor.output


@contextlib.contextmanager
def on_other_files(world, files=None):
    """Redis runs on these files, or on none, and then on its own again."""
    own, kept = world.folder / "own" / "redis", world.folder / "kept"
    world.redis.kill()
    own.rename(kept)
    if files:
        files.rename(own)
    world.redis.start()
    yield
    world.redis.kill()
    shutil.rmtree(own)
    kept.rename(own)
    world.redis.start()


@contextlib.contextmanager
def empty(world, _):
    with on_other_files(world):
        yield "no_world"
        assert "holds no world" in error_line(world.run("backup", world.folder))
        assert "tessera init" in error_line(world.run("up", "--port", 0))
        assert world.redis.client().keys() == []


@contextlib.contextmanager
def another_world(world, _):
    with on_other_files(world):
        world.init()
        yield "other_world"
        assert not world.redis.client().exists(f"{KEY_PREFIX}games", f"{KEY_PREFIX}names")


@contextlib.contextmanager
def older(world, earlier):
    with on_other_files(world, earlier):
        yield "gone_back"


@contextlib.contextmanager
def weak(world, _):
    world.redis.client().config_set("appendfsync", "everysec")
    world.redis.client().client_kill_filter(_type="normal")
    yield "not_durable"
    world.redis.client().config_set("appendfsync", "always")


def why_not_ready(metrics_url):
    try:
        fetch(metrics_url.replace("/metrics", "/readyz")).close()
    except urllib.error.HTTPError as error:
        return error.read().decode()


@pytest.mark.parametrize("fault", [empty, another_world, older, weak])
async def test_servers_pause_and_say_why_until_their_own_world_is_back(outside, fault, tmp_path):
    urls = [(await asyncio.to_thread(outside.process, role))["metrics_url"] for role in ("shard", "gateway")]

    async def join():
        async with connect(outside.url, name=new_name()) as newcomer:
            return newcomer.me.hp

    earlier = shutil.copytree(
        outside.folder / "own" / "redis", tmp_path / "earlier", ignore=lambda *_: ["redis.sock"]
    )
    async with connect(outside.url, name=new_name()) as bot:
        walk = StraightWalk(bot)
        await walk.steps(2)
        with contextlib.ExitStack() as held:
            reason = await asyncio.to_thread(held.enter_context, fault(outside, earlier))
            shown = place(bot.me)
            stepping, joining = asyncio.create_task(walk.steps(2)), asyncio.create_task(join())
            for url in urls:
                await eventually(lambda url=url: read_metrics(url)[f"tessera_store_refused:{reason}"])
                assert "paused" in why_not_ready(url)
            await eventually(lambda: bot.pause)
            assert not stepping.done() and not joining.done() and place(bot.me) == shown
            await asyncio.to_thread(held.close)
        await stepping
        assert await joining > 0
    assert "not using Redis" in outside.supervisor.output
    assert outside.call("audit").returncode == 0


async def test_a_turn_whose_journal_cannot_be_written_is_neither_confirmed_nor_half_saved(outside):
    redis = outside.redis.client()
    async with connect(outside.url, name=new_name()) as bot:
        walk = StraightWalk(bot)
        await walk.steps(2)
        shard = await asyncio.to_thread(outside.process, "shard")
        redis.execute_command("ACL", "SETUSER", "default", "-xadd")
        shown, stepping = place(bot.me), asyncio.create_task(walk.steps(3))
        await eventually(lambda: stepping.done() or "may not run XADD" in outside.supervisor.output)
        assert place(bot.me) == shown
        next(each for each in outside.supervisor.descendants() if each.pid == shard["pid"]).kill()
        redis.execute_command("ACL", "SETUSER", "default", "+xadd")
        await stepping
    assert outside.call("audit").returncode == 0


def test_init_is_harmless_where_there_is_a_world_and_a_mistake_makes_none(redis_server):
    def init(**settings):
        return call_tessera("init", "--json", redis=redis_server.url, **settings)

    assert "world_size" in error_line(init(world_size=100))
    assert redis_server.client().keys() == []
    first, again = (json.loads(init(seed=seed).stdout) for seed in (7, 8))
    assert (first["created"], again) == (True, {"world": first["world"], "created": False})
    assert b'"seed":7' in redis_server.client().hget(f"{KEY_PREFIX}games", "greed")
    assert call_tessera("audit", redis=redis_server.url).returncode == 0
    refused = call_tessera("admin", "log", redis=redis_server.url, world_id="0" * 16)
    assert f"holds world {first['world']} instead" in error_line(refused)
