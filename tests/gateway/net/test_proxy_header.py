from ipaddress import ip_address

import pytest

from gateway.net.proxy_header import BINARY_START, read_header
from protocol.packing import ProtocolError


def binary(command, family, body):
    return BINARY_START + bytes([command, family]) + len(body).to_bytes(2) + body


V4, V6 = ip_address("192.0.2.1"), ip_address("2001:db8::1")


@pytest.mark.parametrize(
    ("header", "client"),
    [
        (b"PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n", V4),
        (b"PROXY TCP6 2001:db8::1 2001:db8::2 1 2\r\n", V6),
        (b"PROXY UNKNOWN\r\n", None),
        (binary(0x21, 0x11, V4.packed + bytes(8)), V4),
        (binary(0x21, 0x21, V6.packed + bytes(20) + b"\x04\x00\x02ab"), V6),
        (binary(0x20, 0x11, V4.packed + bytes(8)), None),
        (binary(0x21, 0x00, b""), None),
    ],
)
def test_a_header_is_read_once_it_is_whole_and_no_further(header, client):
    assert [read_header(header[:size]) for size in range(len(header))] == [None] * len(header)
    assert read_header(header + b"\r\nmore") == (len(header), client)


@pytest.mark.parametrize(
    "data",
    [
        b"G",
        b"PROXY \r\n",
        b"PROXY TCP4 2001:db8::1 192.0.2.2 1 2\r\n",
        b"PROXY TCP4 \xff 192.0.2.2 1 2\r\n",
        b"PROXY TCP4 192.0.2.1\r\n",
        b"PROXY " + bytes(200),
        binary(0x11, 0x11, bytes(12)),
        binary(0x21, 0x21, bytes(12)),
        binary(0x21, 0x11, bytes(5000))[:16],
    ],
)
def test_a_bad_header_is_refused(data):
    with pytest.raises(ProtocolError):
        read_header(data)
