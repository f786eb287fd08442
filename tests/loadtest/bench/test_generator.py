"""The load generator against a scripted server, on the other end of a socket pair."""

import itertools
import random
import socket
import time

import numpy as np
import pytest

from core_ext.relay.tls import TlsEndpoint, TlsSession
from loadtest.bench.generator.loop import BROKEN, LOST, LoadGenerator
from protocol.greed import Outcome, Verb
from protocol.packing import FrameSplitter, Reader, frame, varint
from protocol.session import ClientFrame, ServerFrame, Status
from protocol.view import OFFSETS, Op
from tests.support.tls import TlsPeer, make_contexts
from tests.support.wait import wait_until

ME = bytes([Op.ENTER, 0, 77, 50, 60, 0b11, 3]) + b"Ada" + bytes([1])


def snapshot(last_command=0, last_outcomes=0):
    return frame(ServerFrame.SNAPSHOT, varint(1) + varint(last_command) + varint(last_outcomes) + ME)


def result(number, outcome=Outcome.MOVED):
    return bytes([Op.RESULT, number, outcome])


class Server:
    def __init__(self):
        self.generator = LoadGenerator(1)
        self.socket, client = socket.socketpair()
        self.socket.setblocking(False)
        self.generator.adopt(0, client, True)

    def say(self, data):
        expected = self.generator.stats()["bytes_received"] + len(data)
        self.socket.sendall(data)
        wait_until(lambda: self.generator.run(0.001) or self.generator.stats()["bytes_received"] == expected)

    def make_due(self, steps):
        self.generator.start_walking(seed=1, period_s=1e-6, steps=steps, timed=range(4, 5), max_unconfirmed=3)
        wait_until(lambda: self.generator.run(0.001) or self.generator.stats()["sent"] == min(steps, 3))

    def take_moves(self):
        """The direction of each command, by number."""
        moves = {}
        for kind, payload in FrameSplitter(100).feed(self.socket.recv(4096)):
            reader = Reader(payload)
            number, verb, moves[number] = reader.varint(), reader.varint(), reader.varint()
            assert (kind, verb) == (ClientFrame.COMMAND, Verb.MOVE)
        return moves


@pytest.fixture
def server():
    server = Server()
    with server.socket:
        server.say(snapshot())
        yield server


def test_a_fourth_step_waits_and_its_latency_includes_the_wait(server):
    server.make_due(5)
    assert list(server.take_moves()) == [1, 2, 3]
    time.sleep(0.05)
    server.say(frame(ServerFrame.VIEW, result(1)))
    assert list(server.take_moves()) == [4]
    server.say(frame(ServerFrame.VIEW, result(2) + result(3) + result(4)))
    (latency_us,) = np.frombuffer(server.generator.take_latencies_us(), np.int64)
    assert latency_us >= 50_000


def test_the_place_follows_from_the_start_and_the_outcomes(server):
    server.make_due(2)
    dx, dy = OFFSETS[server.take_moves()[2]]
    server.say(frame(ServerFrame.VIEW, result(1, Outcome.BLOCKED) + result(2)))
    assert server.generator.place(0) == (77, 50 + dx, 60 + dy)


def test_a_snapshot_confirms_what_was_applied_and_the_rest_is_sent_again(server):
    server.make_due(3)
    moves = server.take_moves()
    server.say(snapshot(2, Outcome.BLOCKED << 8 | Outcome.MOVED))
    assert server.take_moves() == {3: moves[3]}
    dx, dy = OFFSETS[moves[2]]
    assert server.generator.place(0) == (77, 50 + dx, 60 + dy)
    assert server.generator.stats()["sent"] == 3


def test_every_operation_is_walked_even_if_it_comes_a_byte_at_a_time(server):
    server.make_due(1)
    operations = [
        [0x05],
        [Op.LONG_STEP, Op.RESULT],
        [Op.MOVE, 1, 3, 4],
        [Op.UPDATE, 1, 0x40, Op.RESULT, 1],
        [Op.LEAVE, 1],
        [Op.TERRAIN, 0, 0, *varint(255 << 3), Op.RESULT],
        [Op.EVENT, 1, 0, 1, 9],
    ]
    view = frame(ServerFrame.VIEW, b"".join(map(bytes, operations)) + result(1))
    for byte in view:
        server.say(bytes([byte]))
    assert server.generator.steps_confirmed(0) == 1
    assert server.generator.take_session_events() == []
    assert server.generator.take_captured(0) == snapshot() + view


@pytest.mark.parametrize(
    "data",
    [
        frame(ServerFrame.VIEW, result(2)),
        frame(ServerFrame.VIEW, result(1) + result(2)),
        frame(ServerFrame.VIEW, bytes([Op.MOVE, 1])),
        frame(ServerFrame.VIEW, bytes([Op.LONG_STEP - 1])),
        snapshot(last_command=2),
        bytes([0]),
    ],
    ids=["out of turn", "never sent", "cut short", "unknown operation", "snapshot ahead", "empty frame"],
)
def test_a_bad_frame_is_noticed(server, data):
    server.make_due(1)
    server.say(data)
    assert server.generator.take_session_events() == [(0, BROKEN, b"")]


def test_a_closed_connection_is_noticed(server):
    server.socket.close()
    assert wait_until(lambda: server.generator.run(0.001) or server.generator.take_session_events()) == [
        (0, LOST, b"")
    ]


def test_a_status_before_the_welcome_is_passed_on():
    server, status = Server(), Status(True, "You are number 3", 3)
    with server.socket:
        server.say(status.encode() + snapshot() + Status(True, "Paused").encode())
    ((_, kind, payload),) = server.generator.take_session_events()
    assert (kind, Status.decode(payload)) == (ServerFrame.STATUS, status)


def test_a_leaver_gives_up_unsent_steps_and_says_bye_after_the_rest(server):
    server.make_due(5)
    server.generator.leave(0)
    server.say(frame(ServerFrame.VIEW, result(1) + result(2)))
    assert list(server.take_moves()) == [1, 2, 3]
    server.say(frame(ServerFrame.VIEW, result(3)))
    assert server.socket.recv(100) == frame(ClientFrame.BYE)
    assert server.generator.stats().items() >= {"due": 3, "confirmed": 3, "playing": 0}.items()


@pytest.mark.parametrize("seed", range(5))
def test_a_websocket_carries_the_same_stream_however_it_is_cut(seed):
    rng, generator = random.Random(seed), LoadGenerator(1)
    notice = frame(ServerFrame.VIEW, bytes([Op.NOTICE]) + varint(70_000) + bytes(70_000))
    stream = snapshot() + notice
    messages = [
        b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n\r\n",
        b"\x02\x05" + stream[:5],
        b"\x8a\x01!",
        b"\x80\x7e\x01\x00" + stream[5:261],
        b"\x82\x7f" + (len(stream) - 261).to_bytes(8) + stream[261:],
    ]
    sent = b"".join(messages)
    cuts = [0, *sorted(rng.sample(range(1, 350), 40)), len(sent)]
    server, client = socket.socketpair()
    with server:
        generator.adopt(0, client, True, b"hello")
        for start, end in itertools.pairwise(cuts):
            server.sendall(sent[start:end])
            generator.run(0.001)
        wait_until(lambda: generator.run(0.001) or generator.stats()["bytes_received"] == len(stream))
        first, length, *rest = server.recv(100)
    assert (first, length) == (0x82, 0x80 | 5)
    assert bytes(byte ^ rest[index % 4] for index, byte in enumerate(rest[4:])) == b"hello"
    assert (generator.take_captured(0), generator.place(0)) == (stream, (77, 50, 60))


def test_a_refused_upgrade_is_noticed():
    generator, (server, client) = LoadGenerator(1), socket.socketpair()
    with server:
        generator.adopt(0, client, False, b"hello")
        server.sendall(b"HTTP/1.1 403 Forbidden\r\n\r\n")
        assert wait_until(lambda: generator.run(0.001) or generator.take_session_events()) == [
            (0, BROKEN, b"")
        ]


@pytest.mark.parametrize("fault", [None, "authority", "name"])
def test_hello_goes_only_to_a_server_whose_certificate_is_right(tmp_path_factory, fault):
    serving, trusting = make_contexts(tmp_path_factory.mktemp("tls"))
    if fault == "authority":
        _, trusting = make_contexts(tmp_path_factory.mktemp("tls"))
    session = TlsSession(TlsEndpoint(trusting, "127.0.0.2" if fault == "name" else "127.0.0.1"))
    generator, (server, client), peer = LoadGenerator(1), socket.socketpair(), TlsPeer(serving)
    with server:
        peer.receive(session.receive(b"")[1])
        generator.adopt(0, client, True, None, session, b"hello")
        server.sendall(peer.take_output())
        wait_until(lambda: generator.run(0.001) or session.is_established or session.has_ended)
        if fault:
            assert (generator.take_session_events(), server.recv(4096)) == ([(0, BROKEN, b"")], b"")
            return
        assert peer.receive(server.recv(4096)) == b"hello"
        server.sendall(peer.send(snapshot()))
        wait_until(lambda: generator.run(0.001) or generator.is_playing(0))
    assert generator.take_captured(0) == snapshot()
