"""Turns the keys of a format-1 world into those of the present format. It touches no Redis."""

import contextlib
import hashlib
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from store import checksums, keys
from store.backup.backup_file import Piece
from store.checksums import place_in_zone, seal, seal_message
from store.world import identity

Items = list[list[bytes]]

_SEALED_LISTS = checksums.SEALED_LISTS | {keys.QUARANTINED.encode(): checksums.QUARANTINED}
# Small enough to hold whole, which their checksums need.
_RECORDS = (b"world", b"account", b"player", b"zone", b"shard")
# Scripts count on these to be numbers once the checksum matches.
_NUMBERS = (b"position", b"checkpoint", b"login", b"attachment", b"ban_ends", b"muted_until")


def convert(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """A key that makes no sense passes as it is, and the audit reports it as it did before."""
    # By the name of the zone, which sorts after that of its journal.
    journal_ends: dict[bytes, bytes] = {}
    for name, of_key in groupby(pieces, lambda piece: piece.name):
        kind, _, rest = (name.split(b":", 2)[-1] if name.startswith(b"game:") else name).partition(b":")
        for piece in of_key:
            if piece.kind == "hash" and kind in _RECORDS:
                fields = {field: value for each in chain([piece], of_key) for field, value in each.items}
                if name in journal_ends:
                    fields[b"position"] = _position(fields, journal_ends[name])
                yield piece._replace(items=[*map(list, _convert_record(kind, name, rest, fields).items())])
                break
            if (kind, piece.kind) == (b"journal", "stream") and piece.items[-1][0].startswith(b"0-"):
                journal_ends[name.replace(b":journal:", b":zone:")] = piece.items[-1][0].removeprefix(b"0-")
            yield piece._replace(items=_convert_items(kind, rest.decode(errors="replace"), piece))


def _position(zone: dict[bytes, bytes], journal_end: bytes) -> bytes:
    """A commit that failed halfway may have left it wrong. Only a checkpoint can be past the journal."""
    position = zone.get(b"position", b"")
    is_past = position == zone.get(b"checkpoint") and position.isdigit() and int(position) > int(journal_end)
    return position if is_past else journal_end


def _convert_record(kind: bytes, name: bytes, rest: bytes, fields: dict[bytes, bytes]) -> dict[bytes, bytes]:
    if kind == b"world":
        # Not random, so that a world and its backups get the same id, whenever each is migrated.
        world_id = hashlib.sha256(fields.get(b"secret", b"")).digest()[: identity.ID_BYTES].hex()
        return fields | {b"format": b"%d" % keys.FORMAT, b"id": world_id.encode()}
    if kind == b"player" and b"record" in fields:
        fields |= {b"record": seal_message(fields[b"record"]), b"offline": b"1"}
    elif kind == b"zone":
        for field, value in fields.items():
            if field == b"head" or field.startswith(b"part:"):
                what = field.removeprefix(b"part:").decode(errors="replace")
                fields[field] = seal(value, place_in_zone(rest.decode(errors="replace"), what))
            elif field == b"released":
                fields[field] = _whole_number(value)
    has_numbers = all(fields.get(field, b"0").isdigit() for field in _NUMBERS)
    if has_numbers and not checksums.has_valid_fields(kind.decode(), name, fields):
        fields[b"sum"] = checksums.sum_of_fields(kind.decode(), name, fields)
    return fields


def _convert_items(kind: bytes, zone: str, piece: Piece) -> Items:
    match kind, piece.kind:
        case b"games", "hash":
            return [
                [game, seal(settings, identity.place_of_settings(game.decode(errors="replace")))]
                for game, settings in piece.items
            ]
        case _, "hash" if kind == keys.LISTINGS.encode():
            return [[id_, seal(listing, checksums.LISTING)] for id_, listing in piece.items]
        case b"journal" | b"inbox", "stream":
            return [_convert_entry(zone, item) for item in piece.items]
        case _, "list" if kind in _SEALED_LISTS:
            return [[seal(value, _SEALED_LISTS[kind])] for (value,) in piece.items]
    return piece.items


def _convert_entry(zone: str, item: list[bytes]) -> list[bytes]:
    match item:
        case [id_, field, number, b"records", records] if field == keys.COMMIT_NUMBER.encode():
            sealed = seal(records, place_in_zone(zone, "journal"))
            return [id_, field, _whole_number(number), b"records", sealed]
        case [*start, b"body", body] if start[1::2] == [b"account", b"name"]:
            address = checksums.sum_of_address(start[2], start[4])
            return [*start, b"body", body and seal_message(body), b"sum", address]
    return item


def _whole_number(stored: bytes) -> bytes:
    """Some versions of Redis wrote 100000000 as 1e+8."""
    with contextlib.suppress(ValueError, OverflowError):
        return b"%d" % float(stored)
    return stored
