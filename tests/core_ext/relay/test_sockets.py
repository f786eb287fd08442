"""The relay on sockets of its own, with a system call for each packet and with shared ones."""

import contextlib
import random
import socket

import pytest

from core_ext.relay.connections import RelayEvent
from core_ext.relay.relay import POLLS_SOCKETS, Relay
from protocol.packing import frame, varint
from protocol.session import ClientFrame, ServerFrame
from tests.core_ext.relay.test_relay import HELLO, VIEW, events

pytestmark = pytest.mark.skipif(not POLLS_SOCKETS, reason="this system has no epoll")

CLIENTS = 150


@pytest.fixture(params=["plain", "io_uring"])
def relay(request):
    relay = Relay(CLIENTS)
    if request.param == "io_uring" and not relay.use_io_uring():
        pytest.skip("this system forbids io_uring")
    return relay


@pytest.fixture
def clients(relay):
    """Each client's socket, by its route."""
    with contextlib.ExitStack() as stack:
        by_slot = {}
        for _ in range(CLIENTS):
            client, server = socket.socketpair()
            server.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
            stack.enter_context(client).sendall(HELLO)
            by_slot[relay.adopt(server.detach())] = client
        relay.poll()
        assert events(relay) == [RelayEvent.HELLO] * CLIENTS
        yield {relay.add_route(slot, 0): client for slot, client in by_slot.items()}


def test_each_client_gets_its_own_frames_in_order_however_full_its_socket(relay, clients):
    rng = random.Random(1)
    expected, received = dict.fromkeys(clients, b""), dict.fromkeys(clients, b"")
    for _ in range(4):
        batch = b""
        for route in rng.choices(list(clients), k=2 * CLIENTS):
            data = frame(ServerFrame.VIEW, rng.randbytes(rng.choice([1, 10, 5000])))
            expected[route] += data
            batch += varint(route) + data
        relay.deliver(0, batch)
    assert relay.backlog_bytes() > 0
    for _ in range(100):
        for route, client in clients.items():
            with contextlib.suppress(BlockingIOError):
                received[route] += client.recv(1 << 16, socket.MSG_DONTWAIT)
        relay.poll()
    assert received == expected


def test_input_is_read_to_its_end_though_nothing_more_arrives(relay, clients):
    payload = bytes(1000)
    for client in clients.values():
        client.sendall(frame(ClientFrame.COMMAND, payload) * 9)
        client.close()
    for _ in range(4):
        relay.poll()
    assert relay.take_commands(0).count(payload) == 9 * CLIENTS
    assert events(relay) == [RelayEvent.GONE] * CLIENTS


def test_writing_to_a_client_that_has_gone_drops_it_alone(relay, clients):
    gone, *others = clients.values()
    gone.close()
    relay.deliver(0, b"".join(varint(route) + VIEW for route in clients))
    assert events(relay) == [RelayEvent.GONE]
    assert {client.recv(4096) for client in others} == {VIEW}
