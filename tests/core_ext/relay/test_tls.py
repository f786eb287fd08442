"""The relay with TLS, against the standard library's client and OpenSSL's own."""

import contextlib
import itertools
import random
import socket
import ssl
import subprocess
import sys

import pytest

from core_ext.relay.connections import RelayEvent
from core_ext.relay.relay import POLLS_SOCKETS, Relay
from core_ext.relay.tls import TlsEndpoint, TlsSession
from loadtest.websocket import masked
from protocol.packing import frame, varint
from protocol.session import ClientFrame, ServerFrame
from tests.core_ext.relay.test_relay import HELLO, LINK, VIEW, Sink, events
from tests.support.tls import TlsPeer, make_contexts
from tests.support.wait import wait_until

needs_epoll = pytest.mark.skipif(not POLLS_SOCKETS, reason="this system has no epoll")


@pytest.fixture(scope="module", params=[ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3], ids=["1.2", "1.3"])
def contexts(request, tmp_path_factory):
    serving, trusting = make_contexts(tmp_path_factory.mktemp("tls"))
    trusting.maximum_version = request.param
    return serving, trusting


class Server:
    """All its sessions share one endpoint, as a gateway's do."""

    def __init__(self, contexts):
        self.relay, self.endpoint, self.trusting = Relay(8), TlsEndpoint(contexts[0]), contexts[1]

    def shake_hands(self):
        session, peer = TlsSession(self.endpoint), TlsPeer(self.trusting, "127.0.0.1")
        peer.receive(b"")
        while not session.is_established:
            peer.receive(session.receive(peer.take_output())[1])
        return session, peer


class Client:
    def __init__(self, server, is_websocket=False):
        self.relay, self.sink = server.relay, Sink()
        self.session, self.peer = server.shake_hands()
        self._wrap = masked if is_websocket else bytes
        self.slot = self.relay.open(self.sink, is_websocket, self.session)
        self.feed(self.encrypt(HELLO))
        assert events(self.relay) == [RelayEvent.HELLO]
        self.route = self.relay.add_route(self.slot, LINK)

    def encrypt(self, frames):
        return self.peer.send(self._wrap(frames))

    def feed(self, data):
        self.relay.feed(self.slot, data)

    def deliver(self, data):
        self.relay.deliver(LINK, varint(self.route) + data)

    def read(self):
        written, self.sink.written = self.sink.written, b""
        return self.peer.receive(written)

    def check_it_plays(self):
        self.feed(self.encrypt(command(b"step")))
        assert self.relay.take_commands(LINK) == batched(self.route, b"step")
        self.deliver(VIEW)
        assert self.read() == VIEW


@pytest.fixture
def server(contexts):
    return Server(contexts)


def command(payload):
    return frame(ClientFrame.COMMAND, payload)


def batched(route, payload):
    return varint(route) + varint(len(payload)) + payload


@pytest.mark.parametrize("seed", range(10))
def test_records_may_be_cut_anywhere_while_others_come_between(server, seed):
    rng = random.Random(seed)
    pieces, expected = {}, {}
    for client in (Client(server), Client(server, is_websocket=True), Client(server)):
        payloads = [rng.randbytes(rng.choice([1, 30, 1000])) for _ in range(20)]
        records = b"".join(client.encrypt(command(payload)) for payload in payloads)
        cuts = [0, *sorted(rng.sample(range(1, len(records)), rng.choice([1, 200]))), len(records)]
        pieces[client] = [records[start:end] for start, end in itertools.pairwise(cuts)]
        expected[client] = b"".join(batched(client.route, payload) for payload in payloads)
    received = dict.fromkeys(pieces, b"")
    while waiting := [client for client in pieces if pieces[client]]:
        client = rng.choice(waiting)
        client.feed(pieces[client].pop(0))
        received[client] += server.relay.take_commands(LINK)
    assert (received, events(server.relay)) == (expected, [])


def test_handshakes_may_overlap_and_be_abandoned_while_others_play(server):
    player = Client(server)
    pairs = [(TlsSession(server.endpoint), TlsPeer(server.trusting, "127.0.0.1")) for _ in range(4)]
    for _, peer in pairs:
        peer.receive(b"")
    for _ in range(2):
        for session, peer in pairs:
            peer.receive(session.receive(peer.take_output())[1])
            player.check_it_plays()
        del pairs[1]
    assert [session.receive(peer.send(b"hi"))[0] for session, peer in pairs] == [b"hi", b"hi"]


def test_a_damaged_handshake_gives_no_plaintext_and_disturbs_nobody(server):
    player, rng, failures = Client(server), random.Random(1), 0
    for _ in range(30):
        session, peer = TlsSession(server.endpoint), TlsPeer(server.trusting, "127.0.0.1")
        peer.receive(b"")
        hello = bytearray(peer.take_output())
        hello[rng.randrange(rng.choice([12, len(hello)]))] ^= rng.randrange(1, 256)
        for piece in (bytes(hello), rng.randbytes(100)):
            assert session.receive(piece)[0] == b""
            player.check_it_plays()
        failures += session.failure is not None
        session.close()
        player.check_it_plays()
    assert failures > 15


def test_a_packet_runs_no_python_function(server):
    client, profiled = Client(server), []
    records, frames = client.encrypt(command(b"a")) + client.encrypt(command(b"b")), VIEW * 40
    sys.setprofile(lambda _, event, __: profiled.append(event))
    try:
        plaintext, _ = client.session.receive(records)
        sent = client.session.send(frames)
    finally:
        sys.setprofile(None)
    assert "call" not in profiled
    assert (plaintext, client.peer.receive(sent)) == (command(b"a") + command(b"b"), frames)


@pytest.mark.parametrize("damage", ["noise", "flipped", "replayed", "another's"])
def test_a_bad_record_ends_its_connection_alone(server, damage):
    rogue, bystander = Client(server), Client(server)
    good, record = rogue.encrypt(command(b"good")), rogue.encrypt(command(b"bad"))
    bad = {
        "noise": random.Random(1).randbytes(100),
        "flipped": record[:-1] + bytes([record[-1] ^ 1]),
        "replayed": good,
        "another's": Client(server).encrypt(command(b"bad")),
    }[damage]
    rogue.feed(good + bad + record)
    assert server.relay.take_commands(LINK) == batched(rogue.route, b"good")
    assert (events(server.relay), rogue.sink.aborted) == ([RelayEvent.GONE], True)
    with pytest.raises(ssl.SSLError, match="ALERT"):
        rogue.read()
    bystander.check_it_plays()


def test_close_notify_is_answered_and_what_came_before_it_counts(server):
    client, bystander = Client(server), Client(server)
    client.feed(client.encrypt(frame(ClientFrame.BYE)) + client.peer.close() + b"more")
    assert events(server.relay) == [RelayEvent.BYE, RelayEvent.GONE]
    assert (client.read(), client.peer.was_closed) == (b"", True)
    bystander.check_it_plays()


def test_the_last_frame_is_followed_by_close_notify(server):
    client = Client(server)
    server.relay.close(client.slot, VIEW)
    assert (client.read(), client.peer.was_closed, client.sink.finished) == (VIEW, True, True)


def test_a_slow_reader_falls_behind_and_catches_up_with_whole_records(server):
    client = Client(server)
    client.sink.room = 7
    for _ in range(1000):
        client.deliver(VIEW)
    assert events(server.relay) == [RelayEvent.FELL_BEHIND]
    while server.relay.backlog_bytes():
        client.sink.room = 777
        server.relay.poll()
    assert events(server.relay) == [RelayEvent.CAUGHT_UP]
    received = client.read()
    assert 60 < (count := len(received) // len(VIEW)) < 70
    assert received == VIEW * count


def test_a_forgotten_connection_frees_its_session_and_its_slot_may_be_plain(server):
    client = Client(server)
    references = sys.getrefcount(client.session)
    server.relay.hang_up(client.slot)
    server.relay.forget(client.slot)
    left = sys.getrefcount(client.session)
    assert left == references - 1
    server.relay.feed(server.relay.open(Sink()), HELLO)
    assert events(server.relay) == [RelayEvent.GONE, RelayEvent.HELLO]


@needs_epoll
def test_each_socket_gets_its_own_frames_in_order_however_full_it_is(server):
    relay, rng, clients = server.relay, random.Random(1), {}
    relay.use_io_uring()
    with contextlib.ExitStack() as stack:
        for _ in range(8):
            (near, far), (session, peer) = socket.socketpair(), server.shake_hands()
            far.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
            stack.enter_context(near).sendall(peer.send(HELLO))
            slot = relay.adopt(far.detach(), False, session)
            relay.poll()
            clients[relay.add_route(slot, LINK)] = near, peer
        expected, received, batch = dict.fromkeys(clients, b""), dict.fromkeys(clients, b""), b""
        for route, size in itertools.product(clients, [1, 40_000, 10, 5000]):
            data = frame(ServerFrame.VIEW, rng.randbytes(size))
            expected[route] += data
            batch += varint(route) + data
        relay.deliver(LINK, batch)
        assert relay.backlog_bytes() > 0
        for _ in range(100):
            for route, (near, peer) in clients.items():
                with contextlib.suppress(BlockingIOError):
                    received[route] += peer.receive(near.recv(1 << 16, socket.MSG_DONTWAIT))
            relay.poll()
    assert received == expected


@needs_epoll
def test_a_client_may_update_its_keys_and_ask_for_new_ones(tmp_path):
    """The standard library cannot start a key update, and `openssl s_client` does on a line of K."""
    relay, session = Relay(1), TlsSession(TlsEndpoint(make_contexts(tmp_path)[0]))
    log = tmp_path / "log"
    with socket.create_server(("127.0.0.1", 0)) as listening, log.open("wb") as output:
        address = f"127.0.0.1:{listening.getsockname()[1]}"
        arguments = ["openssl", "s_client", "-tls1_3", "-msg", "-connect", address]
        with subprocess.Popen(
            arguments, stdin=subprocess.PIPE, stdout=output, stderr=output, bufsize=0
        ) as client:
            connection, _ = listening.accept()
            while not session.is_established:
                connection.sendall(session.receive(connection.recv(4096))[1])
            slot = relay.adopt(connection.detach(), False, session)
            client.stdin.write(b"K\n")
            wait_until(lambda: relay.poll() or relay.packets_received)
            client.stdin.write(HELLO)
            assert wait_until(lambda: relay.poll() or events(relay)) == [RelayEvent.HELLO]
            relay.close(slot, b"under the new key")
            client.wait()
    assert log.read_bytes().count(b"KeyUpdate") == 2
    assert b"under the new key" in log.read_bytes()
