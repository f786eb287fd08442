"""A WebSocket client's bytes, for callers that must control every one of them."""

FINAL_BINARY = 0x82
MASKED = 0x80


def upgrade_request(host: str, path: str = "/ws") -> bytes:
    return (
        f"GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n"
    ).encode()


def masked(payload: bytes, first: int = FINAL_BINARY, mask: bytes = b"mask", is_long: bool = False) -> bytes:
    """One frame. With `is_long`, a length that does not fit in its first byte takes 8 more, and not 2."""
    size = len(payload)
    extended = b"\xff" + size.to_bytes(8) if is_long else b"\xfe" + size.to_bytes(2)
    length = bytes([MASKED | size]) if size < 126 else extended
    return bytes([first]) + length + mask + bytes(byte ^ mask[at % 4] for at, byte in enumerate(payload))
