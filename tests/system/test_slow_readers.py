"""Clients stop reading in a crowd."""

import asyncio
import contextlib

import pytest

from clients.python_bot import connect
from protocol.greed import Verb
from protocol.limits import MAX_BACKLOG_BYTES
from protocol.packing import frame
from protocol.session import ClientFrame, Hello, ServerFrame, Welcome, command
from protocol.view import Enter, Terrain
from tests.support.live_world import LiveWorld, read_metrics
from tests.support.raw_client import raw_client
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

CROWD = 60
LIMIT_S = 150


async def come_and_go(port, number, enough):
    """An arrival with a long name costs each watcher fifty bytes, and a step only one."""
    hello = Hello("greed", name=f"Visitor {number:016}")
    while not enough.is_set():
        async with raw_client(port) as client:
            await client.send(hello.encode())
            hello = Hello("greed", token=Welcome.decode(await client.expect(ServerFrame.WELCOME)).token)
            await client.expect(ServerFrame.SNAPSHOT)
            await client.send(frame(ClientFrame.BYE))
            await client.expect(ServerFrame.BYE)


async def keep_alive(client):
    with contextlib.suppress(OSError):
        while True:
            await client.send(frame(ClientFrame.KEEPALIVE))
            await asyncio.sleep(1)


async def test_a_client_that_stops_reading_harms_only_itself(tmp_path):
    async with contextlib.AsyncExitStack() as stack:
        world = stack.enter_context(
            LiveWorld(data=tmp_path, world_size=16, tick_ms=10, delivery="strict")
        ).up()
        url = world.process("gateway")["metrics_url"]
        backlogs = []

        async def until(name, value):
            while (metrics := await asyncio.to_thread(read_metrics, url))[f"tessera_gateway_{name}"] != value:
                backlogs.append(metrics["tessera_gateway_backlog_bytes"])
                await asyncio.sleep(0.1)

        async def stop_reading(x, y):
            client = await stack.enter_async_context(raw_client(world.port, receive_buffer_bytes=1024))
            await client.join()
            # From the middle both see the whole world, so they fall behind together.
            world.teleport(client.welcome.name, x, y)
            await client.next_snapshot()
            stack.callback(asyncio.create_task(keep_alive(client)).cancel)
            return client

        returning, stuck = await stop_reading(7, 7), await stop_reading(8, 8)
        healthy = await stack.enter_async_context(connect(world.url, name="Healthy"))

        async with asyncio.timeout(LIMIT_S):
            enough = asyncio.Event()
            crowd = asyncio.gather(*(come_and_go(world.port, number, enough) for number in range(CROWD)))
            await until("fell_behind_total", 2)

            await returning.next_snapshot()
            assert {Enter, Terrain} <= set(map(type, returning.snapshot))
            await returning.send(command(1, Verb.WAIT))
            assert (await returning.results(1))[0].number == 1
            await healthy.wait()
            enough.set()
            await crowd

            await until("connections", 2)
        assert ServerFrame.SNAPSHOT not in [kind for kind, _ in await stuck.read_to_end()]
        assert MAX_BACKLOG_BYTES < max(backlogs) < 2 * (MAX_BACKLOG_BYTES + 16_384)
        metrics = read_metrics(url)
        assert metrics["tessera_gateway_errors_total:too_slow"] == 1
        assert metrics["tessera_gateway_fell_behind_total"] == 2
        assert metrics["tessera_gateway_backlog_bytes"] == 0
        await healthy.wait()
        await eventually(lambda: not any("Visitor" in each.name for each in healthy.view.entities.values()))
