"""A gateway's batches, for code that feeds a game or a core without one."""

from collections.abc import Iterator

from protocol.limits import MAX_CLIENT_FRAME_BYTES
from protocol.packing import FrameSplitter, Reader, varint


def sized(payload: bytes) -> bytes:
    return varint(len(payload)) + payload


def routed(route: int, payload: bytes) -> bytes:
    return varint(route) + sized(payload)


def batch_of(route: int, sent: bytes) -> bytes:
    """The commands among the bytes that a client has sent."""
    return b"".join(routed(route, payload) for _, payload in FrameSplitter(MAX_CLIENT_FRAME_BYTES).feed(sent))


def split_batch(batch: bytes) -> Iterator[tuple[int, bytes]]:
    """The route and body of each frame."""
    reader = Reader(batch)
    while reader:
        yield reader.varint(), reader.take(reader.varint())
