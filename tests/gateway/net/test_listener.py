"""Clients good and bad, against a gateway that polls its sockets and one that leaves them to asyncio."""

import contextlib
import random
import sys

import msgpack
import pytest

from clients.python_bot import LoginRefused, connect
from protocol.greed import Verb
from protocol.limits import CLIENT_FRAME_BURST, COMMAND_WINDOW, MAX_CLIENT_FRAME_BYTES
from protocol.packing import frame, varint
from protocol.session import ClientFrame, Hello, ServerFrame, command
from tests.support.bots import StraightWalk, new_name
from tests.support.live_world import TESSERA, LiveWorld, read_metrics
from tests.support.raw_client import raw_client
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

MAX_CONNECTIONS = 40
KEEPALIVE = frame(ClientFrame.KEEPALIVE)
WITHOUT_EPOLL = (
    sys.executable,
    "-c",
    "from core_ext.relay import relay; relay.POLLS_SOCKETS = False; import tessera.cli; tessera.cli.main()",
)


def hello(body, version=1):
    packed = body if isinstance(body, bytes) else msgpack.packb({"game": "greed"} | body)
    return frame(ClientFrame.HELLO, b"TSRA" + varint(version) + packed)


# What is sent, the error's code, and a part of its message.
BAD_OPENINGS = [
    (b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", "unknown_frame", "Tessera protocol"),
    (b"\x16\x03\x01\x02\x00\x01", "malformed", "HELLO comes first"),
    (b"\x00", "malformed", "empty"),
    (varint(MAX_CLIENT_FRAME_BYTES + 1), "oversized", "1024"),
    (b"\xff" * 20, "oversized", "1024"),
    (command(1, Verb.WAIT), "malformed", "HELLO comes first"),
    (frame(ClientFrame.HELLO, b"HTTP"), "malformed", "TSRA"),
    (frame(ClientFrame.HELLO, b"TSRA"), "malformed", "ends too soon"),
    (hello({"name": "Ada"}, version=2), "bad_version", "version 1, not 2"),
    (hello(b"\xc1"), "malformed", "not valid msgpack"),
    (hello(b"\x91" * 1000), "malformed", "not valid msgpack"),
    (hello(b"\xdf\xff\xff\xff\xff"), "malformed", "not valid msgpack"),
    (hello(b"\x81\xa4name\xa2\xff\xfe"), "malformed", "not valid msgpack"),
    (hello(msgpack.packb(["greed"])), "malformed", "not a msgpack map"),
    (hello({"game": None, "name": "Ada"}), "malformed", "'game' is missing"),
    (hello({}), "malformed", "either 'name' or 'token'"),
    (hello({"name": "Ada", "token": "t"}), "malformed", "either 'name' or 'token'"),
    (hello({"name": 7}), "malformed", "'name' must be"),
    (hello({"name": b"Ada"}), "malformed", "'name' must be"),
    (hello({"token": "t", "login": True}), "malformed", "'login' must be"),
    (hello({"token": "t", "login": float("nan")}), "malformed", "'login' must be"),
    (hello({"token": "t", "login": 0}), "malformed", "positive"),
    (hello({"name": "Ada", "delivery": "soon"}), "malformed", "'paced' or 'strict'"),
    (hello({"name": "Ada", "game": "chess"}), "unknown_game", "does not run"),
    (hello({"name": "Ada", "game": "greed:*"}), "unknown_game", "does not run"),
    *(
        (hello({"name": name}), "bad_name", "1 to 24")
        for name in ("", " Ada", "Ada\n", "A  da", "A" * 25, "\u0410da", "A\0a")
    ),
    *((hello({"token": token, "login": 2**64 - 1}), "bad_token", "token") for token in ("", "\0", "t" * 900)),
]

BAD_FRAMES_IN_PLAY = [
    (frame(99), "unknown_frame", "Tessera protocol"),
    (Hello("greed", name="Again").encode(), "malformed", "first and once"),
    (frame(ClientFrame.KEEPALIVE, b"?"), "malformed", "no payload"),
    (frame(ClientFrame.COMMAND, bytes(MAX_CLIENT_FRAME_BYTES)), "oversized", "1024"),
    (KEEPALIVE * (2 * CLIENT_FRAME_BURST), "too_frequent", "40 frames a second"),
    (frame(ClientFrame.COMMAND), "bad_command", "wrong arguments"),
    (frame(ClientFrame.COMMAND, b"\x01\x01" + b"\xff" * 11), "bad_command", "wrong arguments"),
    (command(1, 99), "bad_command", "unknown verb"),
    (command(1, 2**32 + Verb.WAIT), "bad_command", "unknown verb"),
    (command(1, Verb.MOVE), "bad_command", "wrong arguments"),
    (command(1, Verb.MOVE, 4), "bad_command", "wrong arguments"),
    (command(1, Verb.MOVE, 2**64 - 1), "bad_command", "wrong arguments"),
    (command(1, Verb.WAIT, 0, 0, 0, 0, 0), "bad_command", "wrong arguments"),
    (command(COMMAND_WINDOW + 1, Verb.WAIT), "bad_command", "more than 8"),
    (command(2**64 - 1, Verb.WAIT), "bad_command", "more than 8"),
]


@pytest.fixture(scope="module", params=[TESSERA, WITHOUT_EPOLL], ids=["polled", "portable"])
def gateway(request, world):
    with LiveWorld(data=world.data) as same_world:
        started = same_world.start_gateway(program=request.param, max_connections=MAX_CONNECTIONS)
        started.url = same_world.url
        yield started
        assert started.stop() == 0
        assert "Traceback" not in started.output


@pytest.fixture
async def bystander(gateway):
    """A player who must come through the test on one connection."""
    async with raw_client(gateway.port) as client:
        await client.join()
        yield client
        await client.send(command(1, Verb.WAIT))
        assert [result.number for result in await client.results(1)] == [1]


async def check_refused(client, data, code, explanation):
    await client.send(data)
    error = await client.last_error()
    assert (error.code, explanation in error.message) == (code, True), (data, error)


async def test_a_bad_opening_gets_its_error(gateway, bystander):
    for case in BAD_OPENINGS:
        async with raw_client(gateway.port) as client:
            await check_refused(client, *case)
    assert read_metrics(gateway.metrics_url)["tessera_gateway_errors_total:bad_version"] == 1


async def test_a_bad_frame_in_play_gets_its_error(gateway, bystander):
    for case in BAD_FRAMES_IN_PLAY:
        async with raw_client(gateway.port) as client:
            await client.join()
            await check_refused(client, *case)


async def test_a_name_is_taken_in_any_case(gateway, bystander):
    async with raw_client(gateway.port) as client:
        await check_refused(client, hello({"name": bystander.welcome.name.upper()}), "name_taken", "token")


async def test_noise_ends_in_an_error(gateway, bystander):
    rng = random.Random(1)
    for _ in range(10):
        async with raw_client(gateway.port) as client:
            await client.send(rng.randbytes(3000))
            assert (await client.last_error()).code in ("malformed", "oversized", "unknown_frame")


async def test_a_hello_may_have_unknown_keys_and_come_byte_by_byte(gateway):
    async with raw_client(gateway.port) as client:
        for byte in hello({"name": new_name(), "from_the_future": [1.5]}):
            await client.send(bytes([byte]))
        kinds = [(await client.read())[0]]
        while kinds[-1] != ServerFrame.SNAPSHOT:
            kinds.append((await client.read())[0])
    in_order = [kind for kind in kinds if kind != ServerFrame.STATUS]
    assert in_order == [ServerFrame.WELCOME, ServerFrame.CATALOG, ServerFrame.SNAPSHOT]


async def test_the_sdk_plays_and_logs_out(gateway):
    async with connect(gateway.url, name=new_name()) as bot:
        await StraightWalk(bot).steps(2)
    assert not bot.connected


async def test_a_full_gateway_says_so_until_someone_leaves(gateway, bystander):
    async def until_connections(count):
        await eventually(lambda: read_metrics(gateway.metrics_url)["tessera_gateway_connections"] == count)

    await until_connections(1)
    async with contextlib.AsyncExitStack() as crowd:
        for _ in range(MAX_CONNECTIONS - 1):
            await crowd.enter_async_context(raw_client(gateway.port))
        with pytest.raises(LoginRefused, match="full; try again") as refusal:
            async with connect(gateway.url, name=new_name()):
                pass
        assert refusal.value.code == "full"
    await until_connections(1)
    async with connect(gateway.url, name=new_name()) as bot:
        assert bot.connected
