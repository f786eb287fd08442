"""A healthy client joins the densest spot."""

import asyncio

import pytest

from protocol.greed import Verb
from protocol.limits import MAX_BACKLOG_BYTES, MAX_NAME_CHARACTERS, VIEW_RADIUS
from protocol.session import Hello, ServerFrame, command
from protocol.view import Enter
from tests.support.live_world import LiveWorld, read_metrics
from tests.support.raw_client import raw_client

pytestmark = pytest.mark.slow

SIDE = 2 * VIEW_RADIUS + 1
CROWD = SIDE * SIDE - 5
FOUR_BYTE_LETTER = "\U00020000"


async def leave_a_mech(port, number, doorway):
    async with doorway, raw_client(port) as client:
        await client.send(
            Hello("greed", name=f"{number}".rjust(MAX_NAME_CHARACTERS, FOUR_BYTE_LETTER)).encode()
        )
        await client.expect(ServerFrame.WELCOME)


async def test_a_client_on_a_narrow_line_gets_the_largest_snapshot_once_and_plays(tmp_path):
    with LiveWorld(data=tmp_path, world_size=SIDE, grace_ms=600_000, delivery="strict") as world:
        async with raw_client(world.up().port) as in_the_middle:
            await in_the_middle.join()
        world.teleport(in_the_middle.welcome.name, VIEW_RADIUS, VIEW_RADIUS)
        doorway = asyncio.Semaphore(128)
        await asyncio.gather(*(leave_a_mech(world.port, number, doorway) for number in range(CROWD)))

        async with raw_client(world.port) as neighbour:
            # Newcomers land in their order, so the crowd stands once this one has.
            await neighbour.join()
            async with raw_client(world.port, receive_buffer_bytes=1024) as client:
                await client.send(Hello("greed", token=in_the_middle.welcome.token).encode())
                await client.expect(ServerFrame.CATALOG)
                # More frames follow while the snapshot is still on its way.
                for number in range(1, 5):
                    await neighbour.send(command(number, Verb.SAY, text=b"hello"))
                    await neighbour.results(1)
                await client.next_snapshot()
                assert sum(isinstance(each, Enter) for each in client.snapshot) > 0.95 * SIDE * SIDE
                assert len(client._snapshot) > MAX_BACKLOG_BYTES
                await client.send(command(1, Verb.WAIT))
                assert (await client.results(1))[0].number == 1
        assert read_metrics(world.process("gateway")["metrics_url"])["tessera_gateway_fell_behind_total"] == 0
