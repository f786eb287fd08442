"""Redis is late, deaf, dead, full, or out of disk."""

import asyncio
import contextlib
import resource
from types import SimpleNamespace

import pytest

from clients.python_bot import connect
from loadtest.verify.fault_proxy import FaultProxy
from tests.support.bots import StraightWalk, new_name, place, unshielded
from tests.support.live_world import LiveWorld, read_metrics
from tests.support.redis_server import RedisServer
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


def is_commit(request):
    return b"sequence" in request


async def check_saved(world, bot):
    """Check that a new login, which reads the store, finds the mech as this logged-out bot last saw it."""
    async with connect(world.url, token=bot.token) as again:
        assert unshielded(again.me) == unshielded(bot.me)


async def test_late_commits_and_lost_replies_change_nothing(redis_server):
    async with FaultProxy(redis_server.socket) as proxy:
        with LiveWorld(redis=redis_server.url).init() as world:

            def start_shard():
                return asyncio.to_thread(world.start_shard, redis=proxy.url("redis"))

            shard, _ = await asyncio.gather(start_shard(), asyncio.to_thread(world.start_gateway))
            async with connect(world.url, name="Ada") as bot:
                walk = StraightWalk(bot)
                await walk.steps(1)

                async def hold_a_step():
                    trap, shown = proxy.hold_request(is_commit), place(bot.me)
                    stepping = asyncio.create_task(walk.steps(1))
                    await eventually(lambda: trap.caught.is_set() and bot.pause)
                    assert place(bot.me) == shown
                    return trap, stepping

                async def overtake(trap, stepping):
                    await stepping
                    await walk.steps(2)
                    trap.release()
                    await eventually(trap.answered.is_set)

                for _ in range(3):
                    lost = proxy.swallow_reply(is_commit)
                    await walk.steps(1)
                    assert lost.answered.is_set()
                shard.check_alive()

                # One save is overtaken by its own shard, and one by that shard's successor.
                held = await hold_a_step()
                proxy.cut()
                await overtake(*held)
                held = await hold_a_step()
                shard.kill()
                shard = await start_shard()
                await overtake(*held)

                # Only a recovery shows what the store holds.
                shard.kill()
                await start_shard()
                await walk.steps(1)
            await check_saved(world, bot)


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    """A world on a Redis that `tessera up` does not supervise."""
    folder = tmp_path_factory.mktemp("outside")
    redis = RedisServer(folder)

    def start_redis():
        # It inherits Python's ignoring of SIGXFSZ, so a write past the size limit fails as on a full disk.
        redis.start(restore_signals=False)

    try:
        start_redis()
        with LiveWorld(redis=redis.url).init() as world:
            world.up()
            shard = world.process("shard")
            yield SimpleNamespace(
                world=world, redis=redis, start_redis=start_redis, folder=folder, shard=shard
            )
            assert "Traceback" not in world.supervisor.output
    finally:
        redis.kill()


@contextlib.contextmanager
def killed(outside):
    outside.redis.kill()
    yield
    outside.start_redis()


@contextlib.contextmanager
def full(outside):
    with outside.redis.client() as client:
        client.config_set("maxmemory", 1)
        yield
        client.config_set("maxmemory", 0)


@contextlib.contextmanager
def out_of_disk(outside):
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit the files of a running process")
    # A little room, so that the next write is torn.
    limit = max(log.stat().st_size for log in outside.folder.rglob("*.incr.aof")) + 20
    resource.prlimit(outside.redis.pid, resource.RLIMIT_FSIZE, (limit, limit))
    yield
    outside.redis.kill()
    outside.start_redis()


@pytest.mark.parametrize("fault", [killed, full, out_of_disk])
async def test_play_pauses_while_redis_fails_and_resumes_with_nothing_lost(outside, fault):
    world = outside.world

    async def join():
        async with connect(world.url, name=new_name()) as newcomer:
            return newcomer.me.hp

    async with connect(world.url, name=new_name()) as bot:
        walk = StraightWalk(bot)
        await walk.steps(2)
        with fault(outside):
            shown = place(bot.me)
            stepping, joining = asyncio.create_task(walk.steps(2)), asyncio.create_task(join())
            message = await eventually(lambda: bot.pause)
            assert "paused" in message
            assert "Nothing is lost" in message
            await eventually(lambda: read_metrics(outside.shard["metrics_url"])["tessera_shard_paused"])
            done, _ = await asyncio.wait([stepping, joining], timeout=0.5)
            assert not done
            assert place(bot.me) == shown
        await stepping
        assert await joining > 0
        await eventually(lambda: bot.pause is None)
    await check_saved(world, bot)
