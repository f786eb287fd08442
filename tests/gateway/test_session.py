"""Logins, numbering, resuming and delivery, as a client sees them."""

import asyncio
import contextlib

import pytest

from clients.python_bot import Disconnected, Outcome, connect
from loadtest.verify.fault_proxy import FaultProxy
from protocol.greed import Verb
from protocol.packing import frame
from protocol.session import ClientFrame, Hello, ServerFrame, command
from protocol.view import Direction, Enter, Move
from tests.support.bots import StraightWalk, new_name, place, unshielded
from tests.support.raw_client import raw_client
from tests.support.wait import eventually


async def test_a_second_login_replaces_the_first(world):
    async with connect(world.url, name=new_name()) as first:
        await StraightWalk(first).steps(1)
        async with connect(world.url, token=first.token) as second:
            assert unshielded(second.me) == unshielded(first.me)
            with pytest.raises(Disconnected, match="newer login") as ending:
                await first.wait()
            assert ending.value.code == "replaced"
            await StraightWalk(second).steps(2)
            assert not first.connected


async def test_a_replaced_login_cannot_be_resumed(world):
    async with raw_client(world.port) as first:
        await first.join()
    token = first.welcome.token
    async with connect(world.url, token=token) as second, raw_client(world.port) as resumed:
        await resumed.send(Hello("greed", token=token, login=first.welcome.login).encode())
        assert (await resumed.last_error()).code == "replaced"
        assert await second.wait() == Outcome.WAITED


async def test_only_the_next_number_applies_and_a_resume_states_the_last(world):
    async with raw_client(world.port) as client:
        await client.join()
        await client.send(b"".join(command(number, Verb.WAIT) for number in (1, 1, 3, 0, 2)))
        assert [result.number for result in await client.results(2)] == [1, 2]
    async with raw_client(world.port) as resumed:
        await resumed.join(token=client.welcome.token, login=client.welcome.login)
    assert resumed.welcome == client.welcome
    assert resumed.header.attachment > client.header.attachment
    assert (resumed.header.last_command, resumed.header.last_outcomes) == (2, 0x0101)


async def test_commands_beyond_the_queue_are_refused_in_order(world):
    async with raw_client(world.port) as client:
        await client.join()
        await client.send(b"".join(command(number, Verb.WAIT) for number in range(1, 7)))
        results = await client.results(6)
    assert [result.number for result in results] == [1, 2, 3, 4, 5, 6]
    assert [result.outcome for result in results] == [Outcome.WAITED] * 4 + [Outcome.QUEUE_FULL] * 2


async def test_each_command_applies_once_across_cuts(world):
    async with FaultProxy(world.address) as proxy, connect(proxy.url("tcp"), name=new_name()) as bot:
        walk = StraightWalk(bot)

        lost_result = proxy.swallow_reply()
        await walk.steps(1)
        assert lost_result.answered.is_set()

        late_command = proxy.hold_request()
        stepping = asyncio.create_task(walk.steps(1))
        await late_command.caught.wait()
        proxy.cut()
        await stepping
        late_command.release()

        proxy.delay_s = 0.02
        queued = [asyncio.create_task(walk.step()) for _ in range(8)]
        for task in queued[:6:2]:
            await task
            proxy.cut()
        await asyncio.gather(*queued)
        await walk.steps(1)


async def test_tokens_are_not_stored_in_clear(world):
    name = new_name()
    async with connect(world.url, name=name) as bot:
        await bot.wait()
    stored = b"".join(path.read_bytes() for path in world.data.rglob("*") if path.is_file())
    assert name.encode() in stored
    assert len(bot.token) >= 32
    assert bot.token.encode() not in stored
    assert bot.token not in world.supervisor.output


@contextlib.asynccontextmanager
async def newcomer_at(world, x, y):
    async with raw_client(world.port) as client:
        await client.join()
        assert world.teleport(client.welcome.name, x, y) == (x, y)
        await client.next_snapshot()
        client.id = next(each.id for each in client.snapshot if isinstance(each, Enter) and each.handle == 0)
        yield client


async def test_a_mech_leaves_on_bye_and_after_the_grace_and_comes_back_as_it_was(world):
    async with connect(world.url, name=new_name()) as viewer:
        world.teleport(viewer.me.name, 100, 100)
        async with newcomer_at(world, 103, 100) as client:
            await eventually(lambda: client.id in viewer.view.entities)
        await eventually(lambda: client.id not in viewer.view.entities)

        async with raw_client(world.port) as returned:
            await returned.join(token=client.welcome.token)
            assert place(await eventually(lambda: viewer.view.entities.get(client.id))) == (103, 100)
            await returned.send(frame(ClientFrame.BYE))
            assert (await returned.read_to_end())[-1] == (ServerFrame.BYE, b"")
            await eventually(lambda: client.id not in viewer.view.entities)


async def test_paced_delivery_merges_distant_steps_and_strict_delivery_does_not(world):
    async def frames_for_three_steps(viewer):
        steps = []
        while sum(steps) < 3:
            steps += [each.dx for each in await viewer.next_view() if isinstance(each, Move)]
        return steps

    async with contextlib.AsyncExitStack() as stack:
        mover = await stack.enter_async_context(newcomer_at(world, 200, 200))
        places = ((200, 208), (201, 208), (201, 201))
        placed = [await stack.enter_async_context(newcomer_at(world, *place)) for place in places]
        viewers = []
        # Attached only now, so that no frame is due already when the steps begin.
        for player, delivery in zip(placed, ("strict", "paced", "paced"), strict=True):
            viewers.append(await stack.enter_async_context(raw_client(world.port)))
            await viewers[-1].join(token=player.welcome.token, delivery=delivery)
        # These turns outlast any frame that is still being paced.
        await mover.send(command(1, Verb.WAIT) + command(2, Verb.WAIT) + command(3, Verb.WAIT))
        await mover.results(3)
        await mover.send(b"".join(command(number, Verb.MOVE, Direction.EAST) for number in (4, 5, 6)))
        seen = [await frames_for_three_steps(viewer) for viewer in viewers]
    # Steps are 200 ms apart in ticks, and a distant change waits 300 ms.
    assert seen == [[1, 1, 1], [2, 1], [1, 1, 1]]
