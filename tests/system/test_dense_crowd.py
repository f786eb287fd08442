"""F17: a healthy client joins the densest spot."""

import asyncio

from protocol.greed import Verb
from protocol.limits import MAX_BACKLOG_BYTES, MAX_NAME_CHARACTERS, VIEW_RADIUS
from protocol.session import Hello, ServerFrame, command
from protocol.view import Enter
from tests.support.raw_client import raw_client
from tests.support.world import World, read_metrics

SIDE = 2 * VIEW_RADIUS + 1
CROWD = SIDE * SIDE - 5
FOUR_BYTE_LETTER = "\U00020000"


async def leave_a_mech(port, number):
    async with raw_client(port) as client:
        await client.send(Hello(name=f"{number}".rjust(MAX_NAME_CHARACTERS, FOUR_BYTE_LETTER)).encode())
        await client.expect(ServerFrame.WELCOME)


async def test_a_client_on_a_narrow_line_gets_the_largest_snapshot_once_and_plays(tmp_path):
    with World(data=tmp_path, world_size=SIDE, grace_ms=600_000, delivery="strict") as world:
        world.up()
        async with raw_client(world.port) as first, raw_client(world.port) as neighbour:
            await first.join()
            world.teleport(first.welcome.name, VIEW_RADIUS, VIEW_RADIUS)
            await neighbour.join()
            await neighbour.send(command(1, Verb.WAIT))
            for start in range(0, CROWD, 124):
                await asyncio.gather(*(leave_a_mech(world.port, start + each) for each in range(124)))
            # Newcomers land in their order, so the crowd stands once the last has.
            async with raw_client(world.port) as last:
                await last.join()

            async with raw_client(world.port, receive_buffer_bytes=1024) as client:
                await client.send(Hello(token=first.welcome.token).encode())
                await client.expect(ServerFrame.CATALOG)
                # The crowd goes on talking while the snapshot is still on its way.
                for number in range(2, 6):
                    await neighbour.send(command(number, Verb.SAY, text=b"hello"))
                    while (await neighbour.results(1))[-1].number < number:
                        pass
                await client.next_snapshot()
                assert sum(isinstance(each, Enter) for each in client.snapshot) > 0.95 * SIDE * SIDE
                assert len(client._snapshot) > MAX_BACKLOG_BYTES
                await client.send(command(1, Verb.WAIT))
                assert (await client.results(1))[0].number == 1
        assert read_metrics(world.process("gateway")["metrics_url"])["tessera_gateway_fell_behind_total"] == 0
