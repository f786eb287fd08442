"""Small changes to real bytes. Most keep the structure whole, so that they get past the first check.

Every format here is made of frames, msgpack and varints, which the mutator finds by looking.
"""

import re
from collections.abc import Callable
from random import Random
from typing import Any

import msgpack

from protocol.packing import FrameSplitter, ProtocolError, frame, varint

EXTREMES = (0, 1, 127, 255, 2**20, 2**31, 2**32, 2**62, 2**63 - 1, 2**63, 2**64 - 1)
ODD_TEXTS = ("", " ", "\0", "a\r\nb", "{tessera}:*", "\u202e\u200b", "\U0010ffff", "İß", "x" * 300)
ODD_VALUES: tuple[object, ...] = (None, True, -1, -(2**63), 0.5, float("nan"), b"", b"\xff", "", [], {})
# A HELLO's magic and version, or a command's number and verb.
LONGEST_PREFIX = 8
BLIND_SHARE = 0.2
FURTHER_CHANGE_CHANCE = 0.25

_VARINT = re.compile(rb"[\x80-\xff]{0,9}[\x00-\x7f]")


def mutated(data: bytes, random: Random) -> bytes:
    while True:
        ways: tuple[Callable[[bytes, Random], bytes | None], ...] = (_in_frames, _in_msgpack, _in_varints)
        aimed = (way(data, random) for way in ways if random.random() > BLIND_SHARE)
        changed = next((each for each in aimed if each is not None), None)
        data = _blindly(data, random) if changed is None else changed
        if random.random() > FURTHER_CHANGE_CHANCE:
            return data


def _number_like(number: int, random: Random) -> int:
    near = number + random.choice((-2, -1, 1, 2, 32, 256))
    flipped = number ^ 1 << random.randrange(random.choice((8, 64)))
    return random.choice((near, flipped, random.randrange(40), random.choice(EXTREMES))) % 2**64


def _blindly(data: bytes, random: Random) -> bytes:
    at, source = random.randint(0, len(data)), random.randint(0, len(data))
    splice = random.choice(
        (
            b"",
            random.randbytes(random.choice((1, 1, 4))),
            bytes(byte ^ 1 << random.randrange(8) for byte in data[at : at + 1]),
            data[source : source + random.randint(1, 64)],
            random.choice((b"\x80", b"\xff", b"\x91", b"\0", b"9")) * random.choice((2, 11, 200, 1100)),
        )
    )
    return data[:at] + splice + data[at + random.choice((0, 1, 1, 1, 1, 5, len(data))) :]


def _in_varints(data: bytes, random: Random) -> bytes | None:
    start = random.randint(0, max(0, len(data) - 1))
    while start and data[start - 1] > 0x7F:
        start -= 1
    if not (found := _VARINT.match(data, start)):
        return None
    number = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(found[0]))
    return data[:start] + varint(_number_like(number, random)) + data[found.end() :]


def _in_frames(data: bytes, random: Random) -> bytes | None:
    try:
        frames = list(FrameSplitter(len(data)).feed(data))
    except ProtocolError:
        return None
    if not frames or b"".join(frame(*each) for each in frames) != data:
        return None
    index, roll = random.randrange(len(frames)), random.random()
    kind, payload = frames[index]
    if roll < 0.7:
        frames[index] = kind, mutated(payload, random)
    elif roll < 0.8:
        frames[index] = random.randrange(12), payload
    elif roll < 0.9:
        frames[index:index] = [random.choice(frames)] * random.choice((1, 1, 9, 150))
    else:
        del frames[index]
    return b"".join(frame(*each) for each in frames)


def _in_msgpack(data: bytes, random: Random) -> bytes | None:
    for start in range(min(LONGEST_PREFIX, len(data))):
        try:
            value = msgpack.unpackb(data[start:], strict_map_key=False)
            if value and isinstance(value, dict):
                return data[:start] + msgpack.packb(_changed(value, random))
        except (ValueError, TypeError, RecursionError):
            continue
    return None


def _changed(value: Any, random: Random) -> Any:
    roll = random.random()
    if roll < 0.06:
        return random.choice(ODD_VALUES)
    match value:
        case dict() if value:
            key = random.choice(list(value))
            if roll < 0.12:
                return {each: value[each] for each in value if each != key}
            if roll < 0.16:
                return value | {_changed(key, random): value[key]}
            if roll < 0.2:
                return value | {key: random.choice(list(value.values()))}
            return value | {key: _changed(value[key], random)}
        case list() if value:
            index = random.randrange(len(value))
            middle = (
                [value[index]] * random.choice((0, 2, 20))
                if roll < 0.25
                else [_changed(value[index], random)]
            )
            return [*value[:index], *middle, *value[index + 1 :]]
        case bool():
            return not value
        case int():
            return _number_like(value, random) if roll < 0.9 else -min(abs(value), 2**63 - 1) - 1
        case str():
            return random.choice(
                (*ODD_TEXTS, *[_blindly(value.encode(), random).decode(errors="ignore")] * 6)
            )
        case bytes():
            return mutated(value, random)
    return random.choice((*ODD_VALUES, *EXTREMES))
