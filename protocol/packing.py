"""Varints, length-prefixed frames and msgpack maps: what every message is built from."""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgpack

T = TypeVar("T")

_MAX_LENGTH_BYTES = 5


class ProtocolError(Exception):
    """The other end sent bytes that the protocol does not allow."""


def varint(value: int) -> bytes:
    if not 0 <= value < 1 << 64:
        raise ValueError(f"{value} does not fit a varint")
    packed = bytearray()
    while value > 0x7F:
        packed.append(value & 0x7F | 0x80)
        value >>= 7
    packed.append(value)
    return bytes(packed)


def frame(kind: int, payload: bytes = b"") -> bytes:
    return varint(len(payload) + 1) + bytes([kind]) + payload


def map_frame(kind: int, **entries: object) -> bytes:
    return frame(kind, msgpack.packb(entries))


class Reader:
    """A cursor over one payload."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def __bool__(self) -> bool:
        return self._at < len(self._data)

    def byte(self) -> int:
        try:
            value = self._data[self._at]
        except IndexError:
            raise ProtocolError("the frame ends too soon") from None
        self._at += 1
        return value

    def varint(self) -> int:
        data, at = self._data, self._at
        try:
            value = byte = data[at]
            shift = 0
            while byte > 0x7F:
                if (shift := shift + 7) > 63:
                    raise ProtocolError("a varint is longer than 10 bytes")
                at += 1
                byte = data[at]
                # Taking 1 from this byte clears the mark on the one before.
                value += byte - 1 << shift
        except IndexError:
            raise ProtocolError("the frame ends too soon") from None
        self._at = at + 1
        return value

    def signed(self) -> int:
        zigzag = self.varint()
        return (zigzag >> 1) ^ -(zigzag & 1)

    def take(self, size: int) -> bytes:
        if self._at + size > len(self._data):
            raise ProtocolError("the frame ends too soon")
        self._at += size
        return self._data[self._at - size : self._at]

    def rest(self) -> bytes:
        return self.take(len(self._data) - self._at)


class MapReader:
    """A msgpack map whose values are checked as they are taken out. Unknown keys are ignored."""

    def __init__(self, payload: bytes) -> None:
        try:
            entries = msgpack.unpackb(payload)
        except (ValueError, TypeError) as error:
            raise ProtocolError("the payload is not valid msgpack") from error
        if not isinstance(entries, dict):
            raise ProtocolError("the payload is not a msgpack map")
        self._entries: dict[Any, Any] = entries

    def optional(self, key: str, kind: type[T]) -> T | None:
        value = self._entries.get(key)
        # Not isinstance, which would let a boolean pass for a number.
        if value is not None and type(value) is not kind:
            raise ProtocolError(f"'{key}' must be of type {kind.__name__}")
        return value

    def required(self, key: str, kind: type[T]) -> T:
        value = self.optional(key, kind)
        if value is None:
            raise ProtocolError(f"'{key}' is missing")
        return value


class FrameSplitter:
    """Cuts a byte stream into frames, refusing an oversized one before its body arrives."""

    def __init__(self, max_frame_bytes: int) -> None:
        self.max_frame_bytes = max_frame_bytes
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """Yield the type and payload of each frame that `data` completes."""
        self._buffer += data
        while self._buffer and (bounds := self._first_frame()) is not None:
            start, end = bounds
            kind, payload = self._buffer[start], bytes(self._buffer[start + 1 : end])
            del self._buffer[:end]
            yield kind, payload

    def _first_frame(self) -> tuple[int, int] | None:
        length = 0
        for index, byte in enumerate(self._buffer[:_MAX_LENGTH_BYTES]):
            length |= (byte & 0x7F) << 7 * index
            if byte < 0x80:
                if not 0 < length <= self.max_frame_bytes:
                    raise ProtocolError(f"a frame of {length} bytes is not allowed")
                end = index + 1 + length
                return (index + 1, end) if end <= len(self._buffer) else None
        if len(self._buffer) >= _MAX_LENGTH_BYTES:
            raise ProtocolError("a frame's length is too long")
        return None
