import asyncio
import contextlib
import itertools
import socket

from core_ext.relay.tls import TlsEndpoint
from gateway.net.tls_transport import Handshakes
from tests.support.tls import TlsPeer, make_contexts

CLIENTS = 40


async def test_a_crowd_of_handshakes_lets_the_loop_turn_and_few_are_under_way_at_once(tmp_path):
    serving, trusting = make_contexts(tmp_path)
    handshakes, endpoint = Handshakes(), TlsEndpoint(serving)
    peers, tasks, answered, under_way = {}, [], [0], []
    with contextlib.ExitStack() as stack:
        for _ in range(CLIENTS):
            near, far = map(stack.enter_context, socket.socketpair())
            far.setblocking(False)
            peers[near] = peer = TlsPeer(trusting, "127.0.0.1")
            peer.receive(b"")
            near.sendall(peer.take_output())
            tasks.append(asyncio.create_task(handshakes.run(far, endpoint)))
        while (done := sum(task.done() for task in tasks)) < CLIENTS:
            under_way.append(answered[-1] - done)
            await asyncio.sleep(0)
            for near, peer in peers.items():
                with contextlib.suppress(BlockingIOError):
                    peer.receive(near.recv(1 << 16, socket.MSG_DONTWAIT))
                    near.sendall(peer.take_output())
            answered.append(sum(peer.is_established for peer in peers.values()))
    assert all(task.result().session.is_established for task in tasks)
    assert max(after - before for before, after in itertools.pairwise(answered)) == 1
    assert max(under_way) < CLIENTS / 4
