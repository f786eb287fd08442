"""The PROXY protocol, versions 1 and 2, by which a balancer names the client that it speaks for."""

from ipaddress import IPv4Address, IPv6Address
from typing import NamedTuple

from gateway.limits import MAX_PROXY_HEADER_BYTES
from protocol.packing import ProtocolError

Address = IPv4Address | IPv6Address

TEXT_START = b"PROXY "
MAX_TEXT_BYTES = 107
BINARY_START = b"\r\n\r\n\0\r\nQUIT\n"
BINARY_FIXED_BYTES = 16
_LOCAL, _PROXIED = 0x20, 0x21
_TEXT_FAMILIES: dict[bytes, type[Address]] = {b"TCP4": IPv4Address, b"TCP6": IPv6Address}
_BINARY_FAMILIES: dict[int, tuple[type[Address], int]] = {1: (IPv4Address, 4), 2: (IPv6Address, 16)}


class Header(NamedTuple):
    size: int
    client: Address | None
    """None when the balancer speaks for itself, as in a health check."""


def read_header(data: bytes) -> Header | None:
    """The header that `data` starts with, or None if more must come. Raises ProtocolError."""
    if TEXT_START.startswith(data[: len(TEXT_START)]):
        return _read_text(data)
    if BINARY_START.startswith(data[: len(BINARY_START)]):
        return _read_binary(data)
    raise ProtocolError("it does not start with a PROXY header")


def _read_text(data: bytes) -> Header | None:
    line, ending, _ = data[:MAX_TEXT_BYTES].partition(b"\r\n")
    if not ending:
        if len(data) >= MAX_TEXT_BYTES:
            raise ProtocolError("its PROXY header is too long")
        return None
    try:
        _, family, *rest = line.split(b" ")
        if family == b"UNKNOWN":
            return Header(len(line + ending), None)
        client, _, _, _ = rest
        return Header(len(line + ending), _TEXT_FAMILIES[family](client.decode()))
    except (KeyError, ValueError):
        raise ProtocolError("its PROXY header is malformed") from None


def _read_binary(data: bytes) -> Header | None:
    if len(data) < BINARY_FIXED_BYTES:
        return None
    command, family = data[12], data[13] >> 4
    size = BINARY_FIXED_BYTES + int.from_bytes(data[14:16])
    if command not in (_LOCAL, _PROXIED):
        raise ProtocolError("its PROXY header has an unknown version or command")
    if size > MAX_PROXY_HEADER_BYTES:
        raise ProtocolError("its PROXY header is too long")
    if len(data) < size:
        return None
    if command == _LOCAL or family not in _BINARY_FAMILIES:
        return Header(size, None)
    kind, width = _BINARY_FAMILIES[family]
    if size < BINARY_FIXED_BYTES + 2 * width:
        raise ProtocolError("its PROXY header is malformed")
    return Header(size, kind(data[BINARY_FIXED_BYTES : BINARY_FIXED_BYTES + width]))
