"""A gateway with TLS behind a balancer. The tests are the balancer, and name clients that do not exist."""

import asyncio
import contextlib
import shutil
import ssl
from collections import deque

import pytest

from gateway.limits import MAX_BEING_REFUSED
from loadtest.websocket import masked, upgrade_request
from protocol.greed import Verb
from protocol.limits import HANDSHAKE_TIMEOUT_MS, MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter
from protocol.session import Error, Hello, ServerFrame, command
from tests.gateway.net.test_listener import WITHOUT_EPOLL
from tests.support.bots import new_name
from tests.support.external_redis import make_certificates
from tests.support.live_world import LIMIT_S, TESSERA, LiveWorld, error_line, read_metrics, run_tessera
from tests.support.tls import TlsPeer
from tests.support.wait import eventually

PER_ADDRESS = 2


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="module", params=[TESSERA, WITHOUT_EPOLL], ids=["polled", "portable"])
def gateway(request, world, tmp_path_factory):
    authority, chain, key = vars(make_certificates(tmp_path_factory.mktemp("tls"))).values()
    with LiveWorld(data=world.data) as same_world:
        started = same_world.start_gateway(
            program=request.param,
            tls_cert=chain,
            tls_key=key,
            proxies="127.0.0.1",
            connections_per_address=PER_ADDRESS,
            unlimited_addresses="198.51.100.0/24",
        )
        started.authority, started.chain, started.key = authority, chain, key
        yield started
        assert started.stop() == 0
        assert "Traceback" not in started.output


def text_header(client):
    return f"PROXY TCP{6 if ':' in client else 4} {client} {client} 50000 7777\r\n".encode()


class Client:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self._splitter, self._frames = FrameSplitter(MAX_SERVER_FRAME_BYTES), deque()

    async def expect(self, *kinds):
        while True:
            while not self._frames:
                data = await self.reader.read(1 << 16)
                assert data, "the connection was closed"
                self._frames.extend(self._splitter.feed(data))
            if (frame := self._frames.popleft())[0] in kinds:
                return frame

    async def join(self):
        """None, or the error that it got instead."""
        self.writer.write(Hello("greed", name=new_name()).encode())
        kind, payload = await self.expect(ServerFrame.SNAPSHOT, ServerFrame.ERROR)
        return Error.decode(payload) if kind == ServerFrame.ERROR else None


@pytest.fixture
async def dial(gateway):
    async with contextlib.AsyncExitStack() as stack:

        async def dial(client, *, tls=True, web=False):
            reader, writer = await asyncio.open_connection("127.0.0.1", gateway.port + web)
            stack.callback(lambda: writer.transport.abort())
            for piece in (text_header(client)[:9], text_header(client)[9:]) if client else ():
                writer.write(piece)
                await asyncio.sleep(0)
            if tls:
                context = ssl.create_default_context(cafile=gateway.authority)
                await writer.start_tls(context, server_hostname="127.0.0.1")
            return Client(reader, writer)

        yield dial


async def test_a_player_plays_over_tls(dial):
    client = await dial("192.0.2.1")
    assert await client.join() is None
    client.writer.write(command(1, Verb.WAIT))
    assert await client.expect(ServerFrame.VIEW)


async def test_one_tls_connection_fetches_the_page_and_becomes_a_websocket(dial):
    client = await dial("192.0.2.2", web=True)
    client.writer.write(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n" + upgrade_request("a"))
    assert (await client.reader.readuntil(b"</html>")).startswith(b"HTTP/1.1 200")
    assert b"s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" in await client.reader.readuntil(b"\r\n\r\n")
    name = new_name()
    client.writer.write(masked(Hello("greed", name=name).encode()))
    assert b"account" in await client.reader.readuntil(name.encode())


async def start_handshake(gateway, client):
    """Returns with the client's last message of the handshake still to be sent."""
    peer = TlsPeer(ssl.create_default_context(cafile=gateway.authority), "127.0.0.1")
    peer.receive(b"")
    client.writer.write(peer.take_output())
    while not peer.is_established:
        peer.receive(await client.reader.read(1 << 16))
    return peer


async def read_to_the_end(client, peer):
    plaintext = peer.receive(await client.reader.read())
    assert peer.was_closed
    return plaintext


@pytest.mark.parametrize("web", [False, True])
async def test_what_comes_with_the_handshake_counts_though_it_ends_in_half_a_record(gateway, dial, web):
    client = await dial("198.51.100.1", tls=False, web=web)
    peer = await start_handshake(gateway, client)
    hello = Hello("chess", name=new_name()).encode()
    stream = upgrade_request("a") + masked(hello) if web else hello
    first, last = peer.send(stream[:-3]), peer.send(stream[-3:])
    client.writer.write(first + last[:9])
    await asyncio.sleep(0.1)
    client.writer.write(last[9:])
    assert b"unknown_game" in await read_to_the_end(client, peer)


async def test_a_slow_reader_gets_every_page_and_then_close_notify(gateway, dial):
    client, pages = await dial("198.51.100.1", tls=False, web=True), 200
    peer = await start_handshake(gateway, client)
    request = b"GET / HTTP/1.1\r\nHost: a\r\n"
    client.writer.write(peer.send((request + b"\r\n") * (pages - 1) + request + b"Connection: close\r\n\r\n"))
    await asyncio.sleep(0.2)
    assert (await read_to_the_end(client, peer)).count(b"</html>") == pages


@pytest.mark.parametrize("web", [False, True])
async def test_close_notify_is_answered(gateway, dial, web):
    client = await dial("198.51.100.1", tls=False, web=web)
    peer = await start_handshake(gateway, client)
    client.writer.write(peer.take_output())
    await asyncio.sleep(0.1)
    client.writer.write(peer.close())
    assert await read_to_the_end(client, peer) == b""


@pytest.mark.parametrize("web", [False, True])
@pytest.mark.parametrize("is_established", [False, True])
async def test_garbage_ends_a_connection_and_frees_its_place(gateway, dial, web, is_established):
    address = f"192.0.2.{100 + 2 * web + is_established}"
    for _ in range(PER_ADDRESS + 1):
        client = await dial(address, tls=False, web=web)
        if is_established:
            client.writer.write((await start_handshake(gateway, client)).take_output())
            await client.reader.read(1)
        client.writer.write(b"\x16\x03\x03\x00\x20" + bytes(range(32)))
        assert await client.reader.read()  # The alert.
    # One that the relay has ended keeps its place while it lingers.
    async with asyncio.timeout(LIMIT_S):
        while await (await dial(address)).join():
            await asyncio.sleep(0.2)


@pytest.mark.slow
async def test_a_handshake_that_stalls_is_closed(gateway, dial):
    client = await dial("198.51.100.1", tls=False)
    await start_handshake(gateway, client)
    async with asyncio.timeout(3 * HANDSHAKE_TIMEOUT_MS / 1000):
        assert await client.reader.read() == b""
    assert read_metrics(gateway.metrics_url)["tessera_gateway_errors_total:timed_out"] >= 1


async def test_only_loopback_may_do_without_tls(dial):
    assert await (await dial("127.0.0.1", tls=False)).join() is None
    assert "needs TLS" in (await (await dial("192.0.2.3", tls=False)).join()).message
    page = await dial("192.0.2.3", tls=False, web=True)
    page.writer.write(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n")
    assert b"needs TLS" in await page.reader.read()


@pytest.mark.parametrize(
    ("same", "other"),
    [
        (["192.0.2.4", "192.0.2.4", "::ffff:192.0.2.4"], "192.0.2.5"),
        (["2001:db8::1", "2001:db8::2", "2001:db8::ffff:3"], "2001:db8:0:1::1"),
    ],
)
async def test_an_address_holds_only_so_many_connections_on_both_ports(dial, same, other):
    first, _ = await dial(same[0]), await dial(same[1], web=True)
    assert await first.join() is None
    refusal = await (await dial(same[2])).join()
    assert (refusal.code, "this address" in refusal.message) == ("full", True)
    assert await (await dial(other)).join() is None
    first.writer.close()
    while await (await dial(same[2])).join():
        await asyncio.sleep(0.2)


@pytest.mark.parametrize("spared", ["127.0.0.1", "::1", "198.51.100.9"])
async def test_loopback_and_listed_networks_are_spared(dial, spared):
    assert [await (await dial(spared)).join() for _ in range(PER_ADDRESS + 1)] == [None] * (PER_ADDRESS + 1)


async def test_a_flood_of_silent_connections_is_shed_and_keeps_nobody_out(dial):
    flood = [await dial("192.0.2.6", tls=False) for _ in range(PER_ADDRESS + MAX_BEING_REFUSED + 5)]
    assert await flood[-1].reader.read() == b""
    assert await (await dial("192.0.2.7")).join() is None


async def test_a_balancer_that_sends_no_header_is_closed_and_named_in_the_log(gateway, dial):
    client = await dial(None, tls=False)
    client.writer.write(Hello("greed", name=new_name()).encode())
    with contextlib.suppress(ConnectionResetError):
        assert await client.reader.read() == b""
    await eventually(lambda: "does not start with a PROXY header" in gateway.output)
    assert read_metrics(gateway.metrics_url)["tessera_gateway_errors_total:malformed"] >= 1


async def test_a_renewed_certificate_is_used_and_a_broken_one_is_not(gateway, dial, tmp_path):
    authority, chain, key = vars(make_certificates(tmp_path)).values()
    shutil.copy(chain, gateway.chain)
    assert await (await dial("192.0.2.8")).join() is None
    assert "does not belong to" in gateway.output
    shutil.copy(key, gateway.key)
    gateway.authority = authority
    assert await (await dial("192.0.2.8")).join() is None


def test_bots_that_could_never_join_stop_up(certificates, tmp_path):
    _, chain, key = vars(certificates).values()
    flags = "--data", tmp_path, "--host", "192.0.2.1", "--bots", 1
    assert "bots join without TLS" in error_line(run_tessera("up", *flags, tls_cert=chain, tls_key=key))


def test_a_key_given_as_the_certificate_stops_up_before_it_makes_a_world(certificates, tmp_path):
    *_, key = vars(certificates).values()
    assert "holds no certificate" in error_line(run_tessera("up", "--data", tmp_path / "new", tls_cert=key))
    assert not (tmp_path / "new").exists()
