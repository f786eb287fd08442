"""Targets for the parsers of a connection's raw bytes. None may depend on where the network cuts them."""

import asyncio
import contextlib
import io
from collections.abc import Iterator
from functools import cache, partial
from importlib.resources import files
from ipaddress import ip_address, ip_network
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import cast

from prometheus_client import CollectorRegistry

from clients.web import site_files
from core_ext.relay.connections import RelayEvent
from core_ext.relay.relay import Relay
from gateway.http.routes import WebConfig
from gateway.http.site import StaticSite
from gateway.http.web import HttpConnection
from gateway.net import proxy_header
from gateway.net.admission import Admission, Permit
from gateway.net.diagnostics import Diagnostics
from gateway.net.relay_adapter import RelayAdapter
from loadtest.batches import routed
from loadtest.errors import Violation
from loadtest.verify.fuzz.case import FuzzCase
from loadtest.verify.fuzz.corpus import Corpus
from loadtest.websocket import masked
from protocol.greed import NAME
from protocol.packing import ProtocolError, frame
from protocol.session import AccountRequest, ClientFrame, Hello

INPUTS = 100
HELLO = Hello(NAME, name="anyone").encode()
RARE_FRAMES = (
    frame(ClientFrame.KEEPALIVE),
    frame(ClientFrame.BYE),
    AccountRequest(1, "revoke_tokens").encode(),
)
FINAL, CONTINUATION, BINARY, CLOSE, PING, PONG = 0x80, 0, 2, 8, 9, 10

PROXY_HEADERS = (
    b"PROXY TCP4 192.0.2.1 192.0.2.2 50000 7777\r\n",
    b"PROXY TCP6 2001:db8::1 2001:db8::2 50000 7777\r\n",
    b"PROXY UNKNOWN\r\n",
    proxy_header.BINARY_START + b"\x20\0\0\0",
    proxy_header.BINARY_START + b"\x21\x11\0\x0c" + ip_address("192.0.2.1").packed * 3,
    proxy_header.BINARY_START + b"\x21\x21\0\x28" + ip_address("2001:db8::1").packed * 2 + bytes(8),
)
HTTP_REQUESTS = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n\r\n",
    b'HEAD /isles/main.js?v=1 HTTP/1.1\r\nHost: localhost\r\nIf-None-Match: W/"0"\r\n\r\n',
    b"GET /icon.svg HTTP/1.0\r\n\r\n",
    b"CONNECT localhost:80 HTTP/1.1\r\nHost: localhost\r\n\r\n",
    b"HEAD / HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n",
    b"POST / HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n{}",
    b"GET /ws HTTP/1.1\r\nHost: [::1]:7780\r\nOrigin: http://[::1]:7780\r\nConnection: Upgrade\r\n"
    b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a2V5a2V5a2V5a2V5a2V5aw==\r\n\r\n",
    b"GET http://a.test/keys/ HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: [::1]:5, 192.0.2.1:6, 10.0.0.2\r\n\r\n",
)


def _pieces(data: bytes, random: Random) -> Iterator[bytes]:
    cuts = {0, len(data), *(random.randint(0, len(data)) for _ in range(random.choice((1, 3, 30))))}
    return (data[start:end] for start, end in pairwise(sorted(cuts)))


# The relay


class _Sink(io.BytesIO):
    def finish(self) -> None: ...

    def abort(self) -> None: ...


def _masked(first: int, payload: bytes, random: Random) -> bytes:
    return masked(payload, first, random.randbytes(4), is_long=random.random() < 0.5)


def _in_websocket(data: bytes, random: Random) -> bytes:
    """As one message in fragments, with control frames among them."""
    fragments, stream = [*_pieces(data, random)][:-1], b""
    fragments.append(data[sum(map(len, fragments)) :])
    for index, fragment in enumerate(fragments):
        first = (CONTINUATION if index else BINARY) | FINAL * (index == len(fragments) - 1)
        stream += _masked(first, fragment, random)
        if random.random() < 0.1:
            stream += _masked(FINAL | random.choice((PING, PING, PONG, CLOSE)), b"\x03\xe8", random)
    return stream


def _relayed(pieces: list[bytes], is_websocket: bool) -> tuple[object, ...]:
    """All that comes of a stream that follows a HELLO, while a bystander is halfway through a command."""
    relay, sink = Relay(2), _Sink()
    wrap = masked if is_websocket else bytes
    slots = rogue, bystander = relay.open(sink, is_websocket), relay.open(_Sink(), is_websocket)
    for slot in slots:
        relay.feed(slot, wrap(HELLO))
    routes = [relay.add_route(slot, link=slot) for slot in slots]
    relay.take_events()
    command = wrap(frame(ClientFrame.COMMAND, b"innocent"))
    relay.feed(bystander, command[:-3])
    for piece in pieces:
        relay.feed(rogue, piece)
    relay.feed(bystander, command[-3:])
    events = relay.take_events()
    if relay.take_commands(bystander) != routed(routes[1], b"innocent"):
        raise Violation("the bystander's command was lost or changed")
    if any(slot == bystander for _, slot, _ in events):
        raise Violation("the bystander was blamed")
    events = [each for each in events if each[0] != RelayEvent.GONE]
    return events, relay.take_commands(rogue), sink.getvalue()


def relayed_stream(corpus: Corpus, case: FuzzCase, *, is_websocket: bool) -> None:
    random, packets = case.random, corpus.greed.packets
    commands = [packet for packet in packets if packet[1] == ClientFrame.COMMAND]
    wrap = partial(_in_websocket, random=random) if is_websocket else bytes
    for _ in range(INPUTS):
        sent = [*random.choices(commands, k=random.choice((1, 4, 40))), random.choice((b"", *RARE_FRAMES))]
        data = b"".join(sent)
        data = wrap(case.mutate(data)) if random.random() < 0.3 else case.mutate(wrap(data))
        whole = _relayed([data], is_websocket)
        if _relayed([*_pieces(data, random)], is_websocket) != whole:
            raise Violation("the relay read a stream differently when it came in pieces")
        case.counts["accepted" if whole[1] else "refused"] += 1


# What comes before the relay


def proxy(corpus: Corpus, case: FuzzCase) -> None:
    def read(data: bytes) -> proxy_header.Header | str | None:
        try:
            return proxy_header.read_header(data)
        except ProtocolError:
            return "refused"

    for _ in range(INPUTS):
        data = case.mutate(case.random.choice(PROXY_HEADERS)) + HELLO
        whole = read(data)
        if read(data[: case.random.randint(1, len(data))]) not in (None, whole):
            raise Violation("the start of a PROXY header was read differently from the whole")
        if isinstance(whole, proxy_header.Header) and read(data[: whole.size]) != whole:
            raise Violation("a PROXY header was read past its end")
        case.counts["accepted" if isinstance(whole, proxy_header.Header) else "refused"] += 1


class _FakeTransport(asyncio.Transport):
    """All that an HttpConnection touches: its transport and its relay adapter."""

    def __init__(self) -> None:
        super().__init__()
        self.written = b""
        self._is_closing = False

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self.written += data

    def close(self) -> None:
        self._is_closing = True

    def is_closing(self) -> bool:
        return self._is_closing

    def take_stream(self, *_: object, **__: object) -> bool:
        return True

    def can_write_eof(self) -> bool:
        return False


@cache
def _web() -> WebConfig:
    return WebConfig(
        StaticSite(site_files([Path(str(files("clients.web") / "isles"))])),
        ["https://example.org"],
        is_private=True,
        port=7780,
        proxies=[ip_network("10.0.0.0/8")],
        # Its clock stands still, so each kind of refusal is logged once.
        diagnostics=Diagnostics(CollectorRegistry(), lambda: 0),
    )


def http(corpus: Corpus, case: FuzzCase) -> None:
    async def request_all() -> None:
        for _ in range(INPUTS):
            before, request = case.random.choice((b"", HTTP_REQUESTS[1])), case.random.choice(HTTP_REQUESTS)
            transport = _FakeTransport()
            peer = ip_address(case.random.choice(("127.0.0.1", "10.0.0.1")))
            permit = Permit(Admission(1, 1, (), _web().diagnostics), peer)
            connection = HttpConnection(_web(), cast(RelayAdapter, transport), permit)
            connection.connection_made(transport)
            for piece in _pieces(before + case.mutate(request), case.random):
                connection.data_received(piece)
            connection.connection_lost(None)
            if transport.written and not transport.written.startswith(b"HTTP/1.1 "):
                raise Violation("the web port answered with something other than HTTP")
            case.counts["refused" if b"HTTP/1.1 4" in transport.written else "accepted"] += 1

    # An HttpConnection sets its deadlines on the running loop.
    with contextlib.closing(asyncio.new_event_loop()) as loop:
        loop.run_until_complete(request_all())
