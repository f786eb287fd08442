"""The relay's WebSocket framing."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core_ext.relay.connections import RelayEvent
from core_ext.relay.relay import Relay
from loadtest.websocket import masked
from protocol import limits
from protocol.packing import frame, varint
from protocol.session import ClientFrame, command
from tests.core_ext.relay.test_relay import HELLO, Sink

PING, BINARY_START, MIDDLE, END = 0x89, 0x02, 0x00, 0x80


class Client:
    def __init__(self):
        self.relay, self.sink = Relay(1), Sink()
        self.slot = self.relay.open(self.sink, is_websocket=True)
        self.relay.feed(self.slot, masked(HELLO))
        assert self.relay.take_events() == [(RelayEvent.HELLO, self.slot, b"hello")]
        self.route = self.relay.add_route(self.slot, 0)


def pieces(data, cuts):
    return [data[start:end] for start, end in pairwise([0, *sorted(cuts), len(data)])]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.binary(max_size=300), min_size=1, max_size=6), st.data())
def test_commands_arrive_however_they_are_fragmented_and_cut(payloads, data):
    client = Client()
    stream = b"".join(frame(ClientFrame.COMMAND, payload) for payload in payloads)
    cuts = st.lists(st.integers(0, len(stream)), min_size=1, max_size=8)
    first, *middle, last = pieces(stream, data.draw(cuts))
    wire = masked(first, BINARY_START) + masked(b"hi", PING)
    wire += b"".join(masked(piece, MIDDLE) for piece in middle) + masked(last, END)
    for piece in pieces(wire, data.draw(cuts)):
        client.relay.feed(client.slot, piece)
    expected = b"".join(varint(client.route) + varint(len(each)) + each for each in payloads)
    assert client.relay.take_commands(0) == expected
    assert client.sink.written == b"\x8a\x02hi"


@pytest.mark.parametrize(
    ("size", "header"),
    [(125, "827d"), (126, "827e007e"), (65535, "827effff"), (65536, "827f0000000000010000")],
)
def test_each_length_has_its_shortest_header(size, header):
    client = Client()
    client.relay.send(client.slot, bytes(size))
    assert client.sink.written == bytes.fromhex(header) + bytes(size)


@pytest.mark.parametrize(
    ("wire", "code"),
    [
        (masked(b"", 0x88), 1000),
        (b"\x82\x01\x03", 1002),
        (masked(b"x", 0xC2), 1002),
        (masked(b"x", 0x83), 1002),
        (masked(b"x", END), 1002),
        (masked(b"", BINARY_START) + masked(b"x"), 1002),
        (masked(b"", 0x09), 1002),
        (masked(bytes(126), PING), 1002),
        (masked(b"text", 0x81), 1003),
        (masked(b"") * (limits.CLIENT_FRAME_BURST + 1), 1008),
        (masked(bytes(limits.MAX_WEB_MESSAGE_BYTES + 1))[:4], 1009),
        (b"\x82\xff" + b"\xff" * 8, 1009),
    ],
    ids=range(12),
)
def test_a_close_or_a_bad_frame_is_answered_with_its_code_and_nothing_more_counts(wire, code):
    client = Client()
    client.relay.feed(client.slot, wire + masked(command(1, 1)))
    assert (client.sink.written, client.sink.finished) == (b"\x88\x02" + code.to_bytes(2), True)
    assert client.relay.take_commands(0) == b""


def test_a_last_frame_is_followed_by_a_close():
    client = Client()
    client.relay.close(client.slot, b"bye")
    assert client.sink.written == b"\x82\x03bye\x88\x02\x03\xe8"
