"""The SDK against a server that the test plays, for what a real one will not do on demand."""

import asyncio
import contextlib
import socket

import msgpack
import pytest

from clients.python_bot import ClientCore, Disconnected, Outcome, OutcomeUnknown, Refused, connect, wander
from protocol import isles
from protocol.greed import notices
from protocol.packing import Reader, frame, map_frame, varint
from protocol.session import ClientFrame, Error, Hello, ServerFrame, Status, Welcome
from protocol.view import Op
from tests.support.wait import eventually

CATALOG = map_frame(
    ServerFrame.CATALOG, queued_commands=3, size=16, bases=[{"key": "mech", "crosses": [], "climb": 1}]
)
BASE_FIELD = 8


def varints(*numbers):
    return b"".join(map(varint, numbers))


def snapshot(last_command=0, last_outcomes=0, x=5):
    me = bytes([Op.ENTER]) + varints(0, 77, x, 5, 1 << BASE_FIELD, 1)
    return frame(ServerFrame.SNAPSHOT, varints(1, last_command, last_outcomes) + me)


def result(number, outcome):
    return frame(ServerFrame.VIEW, bytes([Op.RESULT, number, outcome]))


class Server:
    """Lets everyone in, with `greeting` as the first snapshot, and records what they send."""

    def __init__(self):
        self.greeting = snapshot()
        self.hellos = []
        self.numbers = asyncio.Queue()

    async def serve(self, reader, writer):
        self.writer = writer
        with contextlib.closing(writer), contextlib.suppress(asyncio.IncompleteReadError, OSError):
            while True:
                body = await reader.readexactly((await reader.readexactly(1))[0])
                if body[0] == ClientFrame.HELLO:
                    self.hellos.append(Hello.decode(body[1:]))
                    writer.write(Welcome(1, "Ada", 4, "key").encode() + CATALOG + self.greeting)
                elif body[0] == ClientFrame.COMMAND:
                    self.numbers.put_nowait(Reader(body[1:]).varint())
                elif body[0] == ClientFrame.BYE:
                    writer.write(frame(ServerFrame.BYE))

    async def answer(self, number, data):
        assert await self.numbers.get() == number
        self.writer.write(data)


@pytest.fixture
async def server():
    played = Server()
    async with await asyncio.start_server(played.serve, "127.0.0.1", 0) as listening:
        played.url = f"tcp://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        yield played


async def take_turn(bot, server, number, answer):
    outcome, _ = await asyncio.gather(bot.wait(), server.answer(number, answer))
    return outcome


async def test_what_a_newer_server_adds_is_tolerated(server):
    unknown_field = bytes([Op.UPDATE]) + varints(0, 1 << 40 | 1 << 6, 9, 123)
    unknown_event = bytes([Op.EVENT, 99, 1, 0, 5])
    async with connect(server.url, name="Ada") as bot:
        server.writer.write(frame(200, b"?") + frame(ServerFrame.VIEW, unknown_field + unknown_event))
        assert await take_turn(bot, server, 1, result(1, 63)) == 63
        with pytest.raises(Refused, match="code 127"):
            await take_turn(bot, server, 2, result(2, 127))
        with pytest.raises(Refused, match="too many commands"):
            await take_turn(bot, server, 3, result(3, Outcome.QUEUE_FULL))
        assert (bot.me.hp, list(bot.events)) == (9, [(99, bot.me, None, 5)])


def test_a_newer_servers_words_reach_a_client_but_no_client_may_send_them():
    order = {"kind": "parley", "army": 1}
    plan = {"type": "plan", "turn": 1, "given": [], "offers": [{"order": order, "text": ""}], "left": {}}
    chat = {"type": "chat", "channel": "guild", "name": "Bo", "text": "Hi"}

    (offer,) = isles.decode_notice(msgpack.packb(plan)).offers
    assert (offer.order.kind, notices.decode_notice(msgpack.packb(chat)).channel) == ("parley", "guild")
    with pytest.raises(ValueError, match="kind"):
        isles.decode_request(isles.encode(isles.Give(turn=1, order=offer.order)))


@pytest.mark.parametrize("release", ["0.2.0", ""])
def test_the_core_keeps_the_servers_release(release):
    core = ClientCore(name="Ada")
    core.receive(Welcome(1, "Ada", 4, "key", release=release).encode(), 0)

    assert (core.logged_in, core.server_release) == (True, release)


def test_a_snapshot_without_the_players_mech_ends_the_session():
    core = ClientCore(name="Ada")
    core.receive(
        frame(ServerFrame.CATALOG, msgpack.packb({"queued_commands": 8}))
        + frame(ServerFrame.SNAPSHOT, varints(1, 0, 0)),
        0,
    )
    assert core.ended.code == "malformed"


async def test_a_resume_confirms_what_was_applied_and_resends_the_rest(server):
    async with connect(server.url, name="Ada", new_token="n" * 32) as bot:
        me = bot.me
        turns = asyncio.gather(*(bot.move("east") for _ in range(3)))
        assert [await server.numbers.get() for _ in range(3)] == [1, 2, 3]
        server.greeting = snapshot(2, Outcome.BLOCKED << 8 | Outcome.ATTACKED, x=6)
        server.writer.write(Error("stopping", "back soon").encode())
        server.writer.close()
        await server.answer(3, b"")
        server.writer.write(result(3, Outcome.MOVED))
        assert await turns == [Outcome.BLOCKED, Outcome.ATTACKED, Outcome.MOVED]
        assert server.hellos == [
            Hello("greed", name="Ada", new_token="n" * 32),
            Hello("greed", token="key", login=4),
        ]
        assert (bot.me is me, me.x) == (True, 6)


async def test_a_command_keeps_its_number_through_two_snapshots_in_one_read(server):
    async with connect(server.url, name="Ada") as bot:
        pending = asyncio.create_task(bot.move("east"))
        await server.answer(1, snapshot(0) + snapshot(1, Outcome.MOVED, x=6))
        await eventually(lambda: bot.me.x == 6)
        assert await asyncio.wait_for(pending, 10) is Outcome.MOVED


@pytest.mark.parametrize("last_command", [2, 30])
async def test_a_rollback_fails_pending_commands_and_play_goes_on(server, last_command):
    server.greeting = snapshot(10)
    async with connect(server.url, name="Ada") as bot:
        with pytest.raises(OutcomeUnknown, match="outcome unknown") as failure:
            await take_turn(bot, server, 11, snapshot(last_command, x=1))
        assert (failure.value.code, bot.me.x) == ("rolled_back", 1)
        number = last_command + 1
        assert await take_turn(bot, server, number, result(number, Outcome.WAITED)) is Outcome.WAITED


async def test_a_ready_made_bot_plays_through_a_rollback(server):
    server.greeting = snapshot(10)
    async with connect(server.url, name="Ada") as bot:
        playing = asyncio.create_task(wander(bot, turns=2))
        await server.answer(11, snapshot(2))
        await server.answer(3, result(3, Outcome.WAITED))
        await playing
        assert bot.connected


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        (Error("replaced", "by a newer login").encode(), "replaced"),
        (Error("banished", "a code from a newer server").encode(), "banished"),
        (frame(ServerFrame.VIEW, b"\xbf"), "malformed"),
        (frame(ServerFrame.VIEW, bytes([Op.LEAVE, 9])), "malformed"),
        (result(5, Outcome.MOVED), "malformed"),
    ],
)
async def test_an_ending_fails_pending_and_later_commands(server, ending, code):
    async with connect(server.url, name="Ada") as bot:
        with pytest.raises(OutcomeUnknown):
            await take_turn(bot, server, 1, ending)
        with pytest.raises(Disconnected) as failure:
            await bot.wait()
        assert (failure.value.code, bot.connected, len(server.hellos)) == (code, False, 1)


async def test_leaving_while_disconnected_fails_pending_commands(server):
    async with connect(server.url, name="Ada") as bot:
        pending = asyncio.create_task(bot.wait())
        server.greeting = Status(True, "Back soon.").encode()
        server.writer.close()
        assert await eventually(lambda: bot.pause) == "Back soon."
        assert not bot.connected
    with pytest.raises(OutcomeUnknown):
        await pending


async def test_a_cancelled_command_still_takes_its_turn(server):
    async with connect(server.url, name="Ada") as bot:
        abandoned = asyncio.create_task(bot.wait())
        await server.answer(1, b"")
        abandoned.cancel()
        outcome = await take_turn(bot, server, 2, result(1, Outcome.BLOCKED) + result(2, Outcome.WAITED))
        assert outcome is Outcome.WAITED


async def test_a_world_that_lets_nobody_in_times_out(server):
    server.greeting = b""
    with pytest.raises(TimeoutError, match="not in the world"):
        async with connect(server.url, name="Ada", timeout=0.1):
            pass


async def test_mistakes_are_explained(server):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionError, match="cannot reach a world"):
            async with connect(f"tcp://127.0.0.1:{not_listening.getsockname()[1]}", name="Ada"):
                pass
    for url, name, explanation in (("udp://a:1", "Ada", "looks like tcp://"), (server.url, None, "a name")):
        with pytest.raises(ValueError, match=explanation):
            async with connect(url, name=name):
                pass
    async with connect(server.url, name="Ada") as bot:
        with pytest.raises(ValueError, match="north, east, south or west"):
            await bot.move("up")
