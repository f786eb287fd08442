"""Worlds on a real Redis Cluster, through failovers and moves of their slot."""

import asyncio
import contextlib
import signal

import pytest

from loadtest.stored import read_stored
from loadtest.world import throwaway_world
from store.client.connections import BlockingConnection
from store.errors import Unavailable, Unusable
from store.keys import prefix_for
from store.world import identity
from tessera.admin.audit import audit_world
from tessera.settings import Settings
from tests.support.border_bots import LIMIT_S, WORLD, crossing_bots
from tests.support.external_redis import ExternalRedis, make_certificates
from tests.support.greed.stored_world import StoredWorld
from tests.support.live_world import call_tessera, error_line
from tests.support.redis_cluster import RedisCluster
from tests.support.wait import eventually, wait_until

pytestmark = pytest.mark.slow

BOTS = 4
PREFIX = prefix_for("eu")
MOVING = "the world's hash slot is moving to another node"


@pytest.fixture
def servers(tmp_path):
    with ExternalRedis(tmp_path) as servers:
        yield servers


@pytest.fixture
def cluster(servers):
    return RedisCluster(servers, PREFIX)


def url_of(node):
    return f"redis+cluster://{node.address}?world=eu"


@contextlib.asynccontextmanager
async def playing(cluster):
    """Afterwards all play on, the world is sound, and it has every turn that a player was shown."""
    url = url_of(cluster.third)
    assert call_tessera("init", redis=url).returncode == 0
    # The servers are given only the node that will fail or give up the slot.
    with throwaway_world({**WORLD, "redis": url_of(cluster.source), "shards": 2}) as world:
        async with crossing_bots(world.url, url, BOTS) as crowd:
            yield world, crowd
            await crowd.cross(2)
            await crowd.stop()
            saved = (await asyncio.to_thread(read_stored, url)).entities
            assert len(saved) == BOTS and not any(walker.unknown_outcomes for walker in crowd.walkers)
            for walker in crowd.walkers:
                me = walker.bot.me
                assert (saved[me.id]["x"], saved[me.id]["y"]) == (me.x, me.y)
                assert saved[me.id]["last_command"] == walker.turns
            assert (await asyncio.to_thread(audit_world, Settings(redis=url))).problems == []
        assert [word for word in ("Traceback", "damaged", "is empty", "failed") if word in world.log()] == []


async def test_a_world_plays_on_after_its_slot_is_moved_and_waits_while_it_is_half_moved(cluster):
    cluster.add_replicas(cluster.source, cluster.target)
    async with playing(cluster) as (world, crowd):
        await asyncio.to_thread(cluster.reshard)
        assert cluster.keys_on(cluster.source) == []
        await crowd.cross(2)

        cluster.source, cluster.target = cluster.target, cluster.source
        logged = len(world.log())
        cluster.start_move()
        commits = cluster.source.client.hget(f"{PREFIX}world", "commits")
        cluster.move_keys([key for key in cluster.keys_on(cluster.source)[::2] if key != f"{PREFIX}world"])
        await eventually(lambda: world.log()[logged:].count(f"not using Redis: {MOVING}") >= 3, LIMIT_S)
        for command in ("audit", "init", "status"):
            assert MOVING in error_line(call_tessera(command, redis=url_of(cluster.third)))
        assert cluster.source.client.hget(f"{PREFIX}world", "commits") == commits
        cluster.finish_move()


def kill(primary):
    primary.kill()


def freeze(primary):
    primary.process.send_signal(signal.SIGSTOP)


@pytest.mark.parametrize("fault", [kill, freeze])
async def test_a_failover_loses_no_turn(cluster, fault):
    cluster.add_replicas(cluster.source, cluster.source)
    async with playing(cluster) as (_, crowd):
        cluster.notice_failures()
        fault(cluster.source)
        await crowd.cross(2)


def test_no_script_runs_on_half_a_world_even_after_a_failover_in_mid_move(cluster):
    (replica,) = cluster.add_replicas(cluster.source)
    connection = StoredWorld(url_of(cluster.third)).connection
    counts = audit_world(Settings(redis=url_of(cluster.third))).counts

    def refusal():
        reply = connection.attempt(identity.open_world())
        return isinstance(reply, Unusable) and reply.reason

    cluster.start_move()
    assert refusal() == "slot_moving"
    cluster.move_keys([key for key in cluster.keys_on(cluster.source) if ":zone:" in key])
    assert refusal() == "slot_moving"
    wait_until(lambda: cluster.keys_on(replica) == cluster.keys_on(cluster.source))
    cluster.notice_failures()
    cluster.source.kill()
    wait_until(lambda: replica.client.info("replication")["role"] == "master", LIMIT_S)
    wait_until(
        lambda: all(each.client.cluster("INFO")["cluster_state"] == "ok" for each in (replica, cluster.third))
    )
    assert wait_until(refusal) == "slot_moving"

    cluster.source = replica
    cluster.finish_move()
    wait_until(lambda: not isinstance(connection.attempt(identity.open_world()), Unavailable))
    found = audit_world(Settings(redis=url_of(cluster.third)))
    assert (found.problems, found.counts) == ([], counts)


def test_mistakes_are_explained_and_a_confined_user_needs_no_more_with_tls(servers, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "/dev/null")
    tls, rule = make_certificates(tmp_path), f"~{PREFIX}* +@all -@dangerous +info +config|get"
    cluster = RedisCluster(servers, PREFIX, "tls-cluster yes", f"user eu on >secret {rule}", tls=tls)
    node, options = cluster.third.address, f"world=eu&ssl_ca_certs={tls.authority}"
    for url, cure in [
        (f"rediss://{node}?{options}", "start the URL with rediss+cluster://"),
        (f"rediss+cluster://{node}", "?ssl_ca_certs=FILE must have the authority"),
        (f"rediss+cluster://eu:wrong@{node}?{options}", "it refused the user name or the password"),
        (f"rediss+cluster://{node}?{options}", "start a replica, or accept the risk with ?replicas=0"),
        (f"redis+cluster://{servers.redis().address}", "leave +cluster out of the URL"),
    ]:
        assert cure in error_line(call_tessera("init", redis=url))
    url = f"rediss+cluster://eu:secret@{node}?{options}&replicas=0"
    assert call_tessera("init", redis=url, seed=7).returncode == 0
    with contextlib.closing(BlockingConnection(url)) as connection:
        assert b'"seed":7' in connection.call(identity.read_game("greed"))
        assert connection.client.info("server")["process_id"] == cluster.source.process.pid
    assert audit_world(Settings(redis=url)).problems == []
