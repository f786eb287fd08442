import asyncio
import contextlib
import time

import pytest

from loadtest.verify.fault_proxy import FaultProxy


@pytest.fixture
def heard():
    return []


@pytest.fixture
async def proxy(heard):
    """A proxy in front of a server that echoes lines."""

    async def echo(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            async for line in reader:
                heard.append(line)
                writer.write(line)

    async with (
        await asyncio.start_server(echo, "127.0.0.1", 0) as server,
        FaultProxy(server.sockets[0].getsockname()) as started,
    ):
        yield started


async def ask(proxy, line):
    reader, writer = await asyncio.open_connection("127.0.0.1", proxy.port)
    with contextlib.closing(writer), contextlib.suppress(ConnectionResetError):
        writer.write(line)
        return await reader.readline()
    return b""


async def test_a_delay_applies_both_ways(proxy):
    proxy.delay_s = 0.05
    started = time.monotonic()
    assert await ask(proxy, b"slow\n") == b"slow\n"
    assert time.monotonic() - started >= 0.09


async def test_one_matching_reply_is_swallowed(proxy, heard):
    proxy.swallow_reply(lambda request: b"save" in request)
    lines = [b"read\n", b"save\n", b"save\n"]
    assert [await ask(proxy, line) for line in lines] == [b"read\n", b"", b"save\n"]
    assert heard == lines


async def test_a_held_request_lands_late_even_after_a_cut(proxy, heard):
    trap = proxy.hold_request()
    asking = asyncio.create_task(ask(proxy, b"old\n"))
    await trap.caught.wait()
    proxy.cut()
    assert await asking == b""
    await ask(proxy, b"new\n")
    trap.release()
    await trap.answered.wait()
    assert heard == [b"new\n", b"old\n"]


async def test_a_client_is_dropped_when_the_upstream_is_away(tmp_path):
    async with FaultProxy(tmp_path / "absent.sock") as proxy:
        assert await ask(proxy, b"anyone?\n") == b""
