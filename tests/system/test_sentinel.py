"""Real failovers, to a replica that has fallen behind."""

import asyncio
import contextlib
import signal
from dataclasses import dataclass

import pytest

from clients.python_bot import connect
from loadtest.stored import read_stored
from loadtest.verify.fault_proxy import FaultProxy
from loadtest.world import throwaway_world
from protocol.greed import NAME
from store.client.connections import PipelinedConnection
from store.keys import WORLD_KEY
from store.world import ownership
from store.world.commits import Changes, Message, commit
from tessera.admin.audit import audit_world
from tessera.settings import Settings
from tests.support.border_bots import LIMIT_S, WORLD, crossing_bots
from tests.support.bots import StraightWalk, place
from tests.support.external_redis import HOST, SERVICE, ExternalRedis, RedisProcess
from tests.support.greed.stored_world import StoredWorld, arrival, land, unit
from tests.support.live_world import run_tessera
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

BOTS = 6
FOREVER_S = 3600
SETTINGS = (
    f"repl-timeout {FOREVER_S}",
    "user watcher on >watcher &* +@all",
    # Without channels, a sentinel never hears of the other, or of its failover.
    "user bystander on >bystander resetchannels +ping +info +client",
)


@dataclass
class Deployment:
    primary: RedisProcess
    replica: RedisProcess
    replication: FaultProxy
    sentinel: RedisProcess
    url: str
    servers: ExternalRedis

    def tune_sentinel(self, name, value):
        self.sentinel.client.execute_command("SENTINEL", "SET", SERVICE, name, value)

    async def fail_over(self):
        # Only now, or a busy machine could set off a failover too early.
        self.tune_sentinel("down-after-milliseconds", 500)
        await eventually(lambda: self.has_promoted() or self.is_primary_down(), LIMIT_S)
        self.tune_sentinel("failover-timeout", 5000)
        await eventually(self.has_promoted, LIMIT_S)

    def is_primary_down(self):
        return self.sentinel.client.sentinel_master(SERVICE)["is_sdown"]

    def has_promoted(self):
        return self.replica.client.info("replication")["role"] == "master"


@pytest.fixture
async def deployment(tmp_path):
    async with contextlib.AsyncExitStack() as held:
        servers = held.enter_context(ExternalRedis(tmp_path))
        primary = servers.redis(*SETTINGS)
        replication = await held.enter_async_context(FaultProxy((HOST, primary.port)))
        replica = servers.redis(*SETTINGS, f"replicaof {HOST} {replication.port}")
        await eventually(lambda: replica.client.info("replication")["master_link_status"] == "up")

        def start_sentinel(user, quorum):
            options = {"auth-user": user, "auth-pass": user, "failover-timeout": FOREVER_S * 1000}
            lines = [f"sentinel {name} {SERVICE} {value}" for name, value in options.items()]
            return servers.sentinel(primary.port, *lines, quorum=quorum)

        sentinel, stale = start_sentinel("watcher", 1), start_sentinel("bystander", 2)
        await eventually(lambda: sentinel.client.sentinel_slaves(SERVICE))
        url = f"redis+sentinel://{stale.address},{sentinel.address}/{SERVICE}"
        yield Deployment(primary, replica, replication, sentinel, url, servers)


def kill(primary):
    primary.kill()


def freeze(primary):
    primary.process.send_signal(signal.SIGSTOP)


def partition(primary):
    """It serves the world as before, but its sentinel can neither ping nor demote it."""
    primary.client.execute_command("ACL", "SETUSER", "watcher", "-@all")


def stored(server, field):
    return server.client.hget(WORLD_KEY, field)


@contextlib.asynccontextmanager
async def running_world(url):
    """Started in a thread, since the replica's line needs this loop."""
    with contextlib.ExitStack() as held:
        assert (await asyncio.to_thread(run_tessera, "init", redis=url)).returncode == 0
        yield await asyncio.to_thread(
            held.enter_context, throwaway_world({**WORLD, "redis": url, "shards": 2})
        )


async def test_by_default_nothing_is_shown_that_a_failover_could_undo(deployment):
    primary, replica = deployment.primary, deployment.replica
    async with running_world(deployment.url) as world, connect(world.url, name="Ada") as bot:
        walk = StraightWalk(bot)
        await walk.steps(2)
        deployment.replication.delay_s = FOREVER_S
        shown, stepping = place(bot.me), asyncio.create_task(walk.steps(1))
        await eventually(lambda: stepping.done() or "nothing is shown until 1 has it" in world.log(), LIMIT_S)
        assert place(bot.me) == shown and not stepping.done()

        kill(primary)
        await deployment.fail_over()
        deployment.servers.redis(f"replicaof {HOST} {replica.port}")
        await stepping
        await walk.steps(2)
        result = await asyncio.to_thread(read_stored, deployment.url)
        assert result.problems == []
        assert (result.entities[bot.me.id]["x"], result.entities[bot.me.id]["y"]) == (bot.me.x, bot.me.y)


@pytest.mark.parametrize("fault", [kill, freeze, partition])
async def test_with_no_wait_for_replicas_a_failover_undoes_turns_but_copies_and_loses_no_mech(
    deployment, fault
):
    primary, replica = deployment.primary, deployment.replica
    async with running_world(f"{deployment.url}?replicas=0") as world:
        async with crossing_bots(world.url, deployment.url, BOTS) as crowd:
            mechs = sorted(walker.bot.me.id for walker in crowd.walkers)
            epoch, commits = stored(primary, "epoch"), int(stored(primary, "commits"))
            await eventually(lambda: int(stored(replica, "commits") or 0) >= commits)

            deployment.replication.delay_s = FOREVER_S
            await crowd.cross(3)
            assert int(stored(replica, "commits")) < int(stored(primary, "commits"))
            fault(primary)
            await deployment.fail_over()

            await eventually(lambda: stored(replica, "epoch") != epoch, LIMIT_S)
            await eventually(lambda: world.log().count("is over (fenced)") >= 2, LIMIT_S)
            await crowd.cross(3)
            await crowd.stop()
            result = await asyncio.to_thread(read_stored, deployment.url)

            assert result.problems == []
            assert any(walker.unknown_outcomes for walker in crowd.walkers)
            saved = result.entities
            assert sorted(saved) == mechs
            for walker in crowd.walkers:
                me = walker.bot.me
                assert (saved[me.id]["x"], saved[me.id]["y"]) == (me.x, me.y)
                assert saved[me.id]["last_command"] < walker.turns, "no confirmed turn was lost"
        assert "Traceback" not in world.log()


async def send_as_a_server(url, request):
    connection, reply = PipelinedConnection(url), asyncio.get_running_loop().create_future()
    connection.send(request, reply.set_result)
    running = asyncio.create_task(connection.run())
    try:
        return await reply
    finally:
        running.cancel()
        await asyncio.wait([running])


@pytest.mark.parametrize("checks_epoch", [True, False])
async def test_only_the_epoch_stops_a_shard_from_landing_a_unit_that_never_left(tmp_path, checks_epoch):
    with ExternalRedis(tmp_path) as servers:
        primary = servers.redis()
        replica = servers.redis(f"replicaof {HOST} {primary.port}")
        primary_url, replica_url = f"redis://{primary.address}", f"redis://{replica.address}"
        world = StoredWorld(primary_url)
        await send_as_a_server(primary_url, ownership.check_fence(ownership.Fence(NAME, "", "")))
        epoch = stored(primary, "epoch").decode()
        sender, receiver = (
            world.connection.call(ownership.register(NAME, epoch, name, "", name, restarted=True))
            for name in ("sender", "receiver")
        )
        world.connection.call(ownership.claim(sender, "0,0", 0))
        world.connection.call(ownership.claim(receiver, "0,1", 0))
        primary.client.set("copied", 1)
        await eventually(lambda: replica.client.info("replication")["master_link_status"] == "up")
        await eventually(lambda: replica.client.get("copied"))
        replica.client.replicaof("NO", "ONE")

        # The receiver reads this message, and has made no commit that the replica lacks.
        leaving = Changes(messages=[("0,1", Message(0, arrival(2, 6, 256)))])
        leaving.zones["0,0"].checkpoint = land(5, 5, unit(1, 5, 5, account=1))
        world.connection.call(commit(sender, 1, leaving, 0))
        landing = Changes()
        landing.zones["0,1"].checkpoint = land(6, 256, unit(2, 6, 256))
        request = commit(receiver, 1, landing, 0)

        if checks_epoch:
            reply = await send_as_a_server(replica_url, request)
        else:
            reply = replica.client.execute_command(*request.command(with_source=True))
        kinds = {problem.kind for problem in audit_world(Settings(redis=replica_url)).problems}
        assert (reply[0], kinds) == ((b"fenced", set()) if checks_epoch else (b"ok", {"duplicate", "ledger"}))
