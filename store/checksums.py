"""The checksums of stored records. Each covers the record's place too, so one in the wrong place fails it.

Bytes that only Python reads are sealed with a CRC-32. The fields of a hash that scripts read and change have
their checksum in the field `sum`, which client/transaction.lua works out in the same way.
"""

import hashlib
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product

from store import keys

SEAL_BYTES = 4
_CRC_POLYNOMIAL = 0xEDB88320
MISMATCH = "its checksum does not match"

# By kind of hash. A field may be added anywhere, since one that is absent adds nothing to the checksum.
FIELDS = {
    "account": (
        *("name", "name_key", "look", "tag", "password", "addresses"),
        *("ban_ends", "ban_reason", "muted_until", "pass", "closed", "damaged"),
    ),
    "player": ("zone", "offline", "login", "holder", "attachment", "evicted", "damaged", keys.LOST_MESSAGE),
    "clan": ("name", "name_key", "look", "tag", "tag_key", "tag_look", "colour", "damaged"),
    "door": ("number", "closes", "message", "motd"),
    "zone": ("checkpoint", "journals"),
    "claim": ("zone", "account", "rate", "scores_from", "season", "body", "safe_until"),
    "season": ("number", "account", "account_points", "clan", "clan_name", "clan_points"),
    "shard": (
        *("id", "address", "nonce", "sequence", "players"),
        *("heartbeat", "draining", "cordoned", keys.WEIGHTS),
    ),
}

# The places of records that move between keys, or have no name of their own.
MESSAGE, LISTING, REPORT, ACTION, QUARANTINED = "message", "card", "report", "action", keys.QUARANTINED
JOURNAL_INDEX, FEED, CONTENT, LANDMARKS = "index", "feed", "content", "landmarks"
# The place of a list's items, by the first word of its name.
SEALED_LISTS = {b"admin-log": ACTION, b"reports": REPORT, b"mailbox": MESSAGE, b"content-history": CONTENT}


class Corrupt(bytes):
    """A record that fails its checksum, as it is stored. It must be quarantined, and never parsed."""


def seal(data: bytes, place: str) -> bytes:
    return data + _crc(data, place)


def unseal(stored: bytes, place: str) -> bytes:
    """The record, or else a `Corrupt`."""
    data = stored[:-SEAL_BYTES]
    return data if stored[-SEAL_BYTES:] == _crc(data, place) else Corrupt(stored)


def correct(stored: bytes, place: str) -> bytes | None:
    """The record, if no more than one of its bits has flipped: the CRC tells which."""
    data = bytearray(stored[:-SEAL_BYTES])
    syndrome = int.from_bytes(_crc(data, place), "little") ^ int.from_bytes(stored[-SEAL_BYTES:], "little")
    if syndrome.bit_count() <= 1:
        return bytes(data) or None
    of_bit = 1
    for bit in reversed(range(8 * len(data))):
        of_bit = of_bit >> 1 ^ _CRC_POLYNOMIAL * (of_bit & 1)
        if of_bit == syndrome:
            data[bit // 8] ^= 1 << bit % 8
            return bytes(data)
    return None


def intact(stored: list[bytes], place: str) -> list[bytes]:
    """For lists that can do without a damaged record. The audit reports those."""
    return [data for each in stored if not isinstance(data := unseal(each, place), Corrupt)]


def seal_message(body: bytes) -> bytes:
    """For whatever a script posts, an offline player's record included."""
    return seal(body, MESSAGE)


def place_in_zone(zone: str, what: str | int) -> str:
    """Of a zone's "head", of its section of a "journal" entry, or of a part by its number."""
    return f"{zone} {what}"


def sum_of_fields(kind: str, name: bytes, fields: Mapping[bytes, bytes]) -> bytes:
    """`name` is the hash's key, without the prefix that all keys share."""
    present = (field for field in map(str.encode, FIELDS[kind]) if field in fields)
    return _digest(b"\n".join([name, *(word for field in present for word in (field, fields[field]))]))


def sum_of_section(zone: str, data: bytes) -> int:
    """What `seal` would append. A tick needs one for each zone."""
    return zlib.crc32(data, _crc_of_journal(zone))


@lru_cache(4096)
def _crc_of_journal(zone: str) -> int:
    return zlib.crc32(place_in_zone(zone, "journal").encode())


def has_valid_fields(kind: str, name: bytes, fields: Mapping[bytes, bytes]) -> bool:
    is_absent = not any(field.encode() in fields for field in ("sum", *FIELDS[kind]))
    return is_absent or fields.get(b"sum") == sum_of_fields(kind, name, fields)


def correct_fields(kind: str, name: bytes, fields: Mapping[bytes, bytes]) -> dict[bytes, bytes] | None:
    """The hash, if the flip of one bit, in a checksummed field or in its name, makes it valid."""
    known = {b"sum", *map(str.encode, FIELDS[kind])}
    for field, value in fields.items():
        others = {other: each for other, each in fields.items() if other != field}
        if field in known:
            tries = [(field, each) for each in flips(value)]
        else:
            tries = [(each, value) for each in flips(field) if each in known and each not in fields]
        for right_field, right_value in tries:
            if has_valid_fields(kind, name, candidate := others | {right_field: right_value}):
                return candidate
    return None


def complete_fields(
    kind: str, name: bytes, fields: Mapping[bytes, bytes], earlier: Mapping[bytes, bytes]
) -> dict[bytes, bytes] | None:
    """The checksummed fields, if they are valid once some are taken from an earlier copy."""
    names = [field.encode() for field in FIELDS[kind]]
    for values in product(*({fields.get(field), earlier.get(field)} for field in names)):
        candidate = {field: value for field, value in zip(names, values, strict=True) if value is not None}
        if sum_of_fields(kind, name, candidate) == fields.get(b"sum"):
            return candidate
    return None


def flips(data: bytes) -> Iterator[bytes]:
    for at, byte in enumerate(data):
        yield from (data[:at] + bytes([byte ^ 1 << bit]) + data[at + 1 :] for bit in range(8))


def sum_of_address(account: bytes, newcomer: bytes) -> bytes:
    """Of the fields of an inbox's entry that say whom it is for."""
    return _digest(account + b" " + newcomer)


def correct_account(account: bytes, newcomer: bytes, address: bytes) -> bytes | None:
    """The account of an inbox's entry, if one bit has flipped in one of these."""
    if sum_of_address(account, newcomer) in flips(address):
        return account
    tries = [*((each, newcomer) for each in flips(account)), *((account, each) for each in flips(newcomer))]
    return next((each[0] for each in tries if sum_of_address(*each) == address), None)


def _crc(data: bytes | bytearray, place: str) -> bytes:
    return zlib.crc32(data, zlib.crc32(place.encode())).to_bytes(SEAL_BYTES, "little")


def _digest(data: bytes) -> bytes:
    # The only hash that a script has.
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()[:8].encode()
