"""A Redis that is shared between worlds, and that hides or forbids what hosted services do."""

import asyncio
import contextlib
import json
import re
import ssl

import pytest

from clients.python_bot import connect
from loadtest.world import throwaway_world
from store.backup.backup_keys import PREFIX
from store.client.connections import BlockingConnection, PipelinedConnection
from store.errors import Damaged, Unusable
from store.keys import prefix_for
from store.world import identity
from store.world.checks.repair import repair_keys
from tessera.admin.audit import audit_world
from tessera.admin.backup import back_up
from tessera.admin.repair import repair
from tessera.admin.restore import restore
from tessera.settings import Settings
from tests.support.external_redis import HOST, ExternalRedis, make_certificates
from tests.support.greed.stored_world import StoredWorld
from tests.support.live_world import QUICK, call_tessera, error_line

pytestmark = pytest.mark.slow

FORBIDDEN = ("CONFIG", "SYNC", "PSYNC", "REPLCONF", "SAVE", "BGSAVE", "DEBUG", "RESTORE")
HOSTED = [f'rename-command {command} ""' for command in FORBIDDEN]


@pytest.fixture
def servers(tmp_path):
    with ExternalRedis(tmp_path) as servers:
        yield servers


@contextlib.asynccontextmanager
async def server_connection(url):
    """Yields a function that sends a request as a shard does, and returns the reply."""
    connection = PipelinedConnection(url)
    running = asyncio.create_task(connection.run())

    def send(request):
        reply = asyncio.get_running_loop().create_future()
        connection.send(request, reply.set_result)
        return asyncio.wait_for(reply, 30)

    try:
        yield send
    finally:
        running.cancel()
        await asyncio.wait([running])


def dump_of(client, prefix):
    return {key: client.dump(key) for key in client.keys(f"{prefix}*")}


async def test_a_confined_user_runs_a_named_world_beside_another_and_moves_it(servers, tmp_path):
    users = [f"user {name} on >secret ~{prefix_for(name)}* +@all -@dangerous +info" for name in ("eu", "us")]
    server = servers.redis(*HOSTED, *users)
    eu, us = (
        f"redis://{name}:secret@{server.address}?world={name}&assume_durable=true" for name in ("eu", "us")
    )
    StoredWorld(f"redis://{server.address}")
    unnamed = dump_of(server.client, "{tessera}:")
    assert "holds no world named eu" in error_line(call_tessera("audit", redis=eu))
    assert "?assume_durable=true" in error_line(call_tessera("init", redis=eu.partition("&")[0]))
    assert call_tessera("init", redis=eu).returncode == 0
    with throwaway_world({**QUICK, "redis": eu}) as world:
        async with connect(world.url, name="Ada") as bot:
            await bot.wait()
            saved = await asyncio.to_thread(back_up, Settings(redis=eu), tmp_path / "file", overwrite=False)
        assert (saved.sound, saved.accounts) == (True, 1)
        restore(Settings(redis=us), tmp_path / "file", overwrite=False)
    server.client.delete(*server.client.keys(f"{prefix_for('eu')}*"))
    assert "Ada" in call_tessera("admin", "find", "ad", redis=us).stdout

    server.client.set(f"{prefix_for('us')}tokens", "junk")
    repaired = repair(Settings(redis=us), mend=True, source=None, write_off=False)
    assert repaired.done and repaired.left.problems == []
    assert server.client.hlen(f"{prefix_for('us')}tokens") == 1
    assert json.loads(call_tessera("audit", "--json", redis=us).stdout)["counts"]["units"] == 1
    assert dump_of(server.client, "{tessera}:") == unnamed
    assert dump_of(server.client, prefix_for("eu")) == {}


def test_unfinished_writes_are_finished_in_the_world_that_a_backup_becomes(redis_server, tmp_path):
    eu, us = (Settings(redis=f"{redis_server.url}?world={name}") for name in ("eu", "us"))
    connection, client = StoredWorld(eu.redis).connection, redis_server.client()
    client.set(f"{prefix_for('eu')}reports", "junk")
    writes = repair_keys(("RPUSH", PREFIX + b"reports", 1), ("SET", PREFIX + b"last", 1))
    assert isinstance(connection.send(writes), Damaged)
    connection.client.close()
    with pytest.MonkeyPatch.context() as patch:  # or noting the backup would finish them
        patch.setattr(BlockingConnection, "attempt", BlockingConnection.send)
        back_up(eu, tmp_path / "file", overwrite=False)
    before = dump_of(client, prefix_for("eu"))
    restore(us, tmp_path / "file", overwrite=False)
    assert client.keys("*:last") == [f"{prefix_for('us')}last".encode()]
    assert dump_of(client, prefix_for("eu")) == before


async def test_assuming_durability_gives_up_no_other_check(servers):
    server = servers.redis("user default on nopass ~* +@all -config|get")
    url = f"redis://{server.address}?assume_durable=true"
    StoredWorld(url)

    async def refusal(send):
        reply = await send(identity.open_world())
        return isinstance(reply, Unusable) and reply.reason

    async with server_connection(url.partition("?")[0]) as send:
        assert await refusal(send) == "not_durable"
    async with server_connection(f"{url}&replicas=1") as send:
        assert await refusal(send) == "no_replica"
    async with server_connection(f"{url}&replicas=0") as send:
        assert not await refusal(send)
        server.client.hincrby(PREFIX + b"world", "commits", -1)
        assert await refusal(send) == "gone_back"
    server.client.config_set("maxmemory-policy", "volatile-lru")
    async with server_connection(url) as send:
        assert await refusal(send) == "not_durable"
    assert "maxmemory-policy is volatile-lru" in error_line(call_tessera("init", redis=url))


@contextlib.asynccontextmanager
async def hiding_info(port, fields):
    """Yields the port of a proxy that renames these fields in replies, keeping their length."""
    pattern = re.compile(rb"(?<=\n)(%s)(?=:)" % "|".join(fields).encode())

    def hide(data):
        is_info = re.search(rb"\r\n# [A-Z]\w+\r\n", data)
        return pattern.sub(lambda found: b"x" * len(found[0]), data) if is_info else data

    async def pipe(reader, writer, edit):
        with contextlib.suppress(ConnectionError), contextlib.closing(writer):
            while data := await reader.read(1 << 20):
                writer.write(edit(data))

    async def serve(reader, writer):
        their_reader, their_writer = await asyncio.open_connection(HOST, port)
        await asyncio.gather(
            pipe(reader, their_writer, bytes),
            pipe(their_reader, writer, hide),
        )

    proxy = await asyncio.start_server(serve, HOST, 0)
    with contextlib.closing(proxy):
        yield proxy.sockets[0].getsockname()[1]


@pytest.mark.parametrize("hidden", ["master_replid2", "run_id", r"\w+"])
async def test_any_field_of_info_may_be_missing(servers, hidden):
    server = servers.redis()
    StoredWorld(f"redis://{server.address}")
    async with hiding_info(server.port, [hidden]) as port:
        url, epochs = f"redis://{HOST}:{port}", set()
        for command in ("init", "status", "audit"):
            done = await asyncio.to_thread(call_tessera, command, redis=url)
            assert done.returncode == 0, done.stderr
        for _ in range(2):
            async with server_connection(url) as send:
                epochs.add(identity.open_world().read(await send(identity.open_world())).epoch)
    # A server that cannot be told from another is taken for one.
    assert len(epochs) == (2 if hidden == r"\w+" else 1)


async def test_a_plain_authority_is_trusted_though_python_is_strict(servers, tmp_path, monkeypatch):
    create = ssl.create_default_context

    def create_as_python_3_13_does():
        context = create(cafile=(tmp_path / "other" / "authority.pem"))
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    (tmp_path / "other").mkdir()
    make_certificates(tmp_path / "other")
    tls = make_certificates(tmp_path)
    server = servers.redis(tls=tls)
    monkeypatch.setattr(ssl, "create_default_context", create_as_python_3_13_does)
    url = f"rediss://{server.address}?ssl_ca_certs={tls.authority}"
    StoredWorld(url)
    assert audit_world(Settings(redis=url)).problems == []
    async with server_connection(url) as send:
        assert (await send(identity.open_world()))[0] == b"ok"
    assert "is not trusted" in error_line(call_tessera("status", redis=f"rediss://{server.address}"))
    misnamed = error_line(call_tessera("status", redis=url.replace(HOST, "localhost")))
    assert "give the host by a name that the certificate has" in misnamed
