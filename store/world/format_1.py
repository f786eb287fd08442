"""Turns the keys of a format-1 world into those of the present format. It touches no Redis."""

import contextlib
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from store import checksums, keys
from store.backup.backup_file import Piece
from store.batches import batches
from store.checksums import place_in_zone, seal, seal_message
from store.limits import MAX_PIECE_ITEMS
from store.world import identity
from store.world.journals import pack_entry, stream_position
from store.world.parts import pack_part

Items = list[list[bytes]]

_SEALED_LISTS = checksums.SEALED_LISTS | {keys.QUARANTINED.encode(): checksums.QUARANTINED}
# Small enough to hold whole, which their checksums need.
_RECORDS = (b"world", b"account", b"player", b"zone", b"shard")
# Scripts count on these to be numbers once the checksum matches.
_NUMBERS = (b"login", b"attachment", b"ban_ends", b"muted_until")


def convert(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """A key that makes no sense passes as it is, and the audit reports it as it did before."""
    # Each zone had a journal of its own. They are held here by the zone's key, which sorts after theirs.
    journals: defaultdict[bytes, Items] = defaultdict(list)
    for name, of_key in groupby(pieces, lambda piece: piece.name):
        kind, _, rest = (name.split(b":", 2)[-1] if name.startswith(b"game:") else name).partition(b":")
        for piece in of_key:
            if piece.kind == "hash" and kind in _RECORDS:
                fields = {field: value for each in chain([piece], of_key) for field, value in each.items}
                if kind == b"zone":
                    yield from _convert_journal(name, fields, journals.pop(name, []))
                yield piece._replace(items=[*map(list, _convert_record(kind, name, rest, fields).items())])
                break
            if (kind, piece.kind) == (b"journal", "stream"):
                items = [item for item in piece.items if item[0].startswith(b"0-")]
                journals[name.replace(b":journal:", b":zone:")] += items
            else:
                yield piece._replace(items=_convert_items(kind, piece))
    # These zones have lost their hashes, which the copies will show.
    for name, items in journals.items():
        yield from _convert_journal(name, {}, items)


def _convert_journal(name: bytes, fields: dict[bytes, bytes], items: Items) -> Iterator[Piece]:
    """It keeps its zone's name, and the entries after the checkpoint. `fields` are changed to lead to it."""
    game, _, zone = name.partition(b":zone:")
    position, checkpoint = (_count(fields.pop(each, b"0")) for each in (b"position", b"checkpoint"))
    # A commit that failed halfway may have left the position wrong, so the journal's own end counts first.
    end = stream_position(items[-1][0]) if items and len(items[-1]) == 1 else position
    if checkpoint or b"head" in fields:
        fields[b"checkpoint"] = b"1"
    if end > checkpoint:
        fields[b"journals"] = b"%s:%d" % (zone, checkpoint + 1)
        text = zone.decode(errors="replace")
        entries = [
            [id_, *(pack_entry({text: words[3]}) if words[2:3] == [b"records"] else words)]
            for id_, *words in items
            if words and stream_position(id_) > checkpoint
        ]
        for some in batches([*entries, [b"0-%d" % end]], MAX_PIECE_ITEMS):
            yield Piece(b"%s:journal:%s" % (game, zone), "stream", None, some)
        yield Piece(b"%s:journal-zones:%s" % (game, zone), "set", None, [[zone]])
    elif checkpoint:
        fields[b"journals"] = b""
    if b"journals" in fields:
        yield Piece(game + b":journaled", "hash", None, [[zone, fields[b"journals"]]])


def _count(stored: bytes) -> int:
    """From 0, a recovery finds that the journal does not fit the parts, and quarantines them."""
    return int(number) if (number := _whole_number(stored)).isdigit() else 0


def _convert_record(kind: bytes, name: bytes, rest: bytes, fields: dict[bytes, bytes]) -> dict[bytes, bytes]:
    if kind == b"world":
        # Not random, so that a world and its backups get the same id, whenever each is migrated.
        world_id = hashlib.sha256(fields.get(b"secret", b"")).digest()[: identity.ID_BYTES].hex()
        return fields | {b"format": b"%d" % keys.FORMAT, b"id": world_id.encode()}
    if kind == b"player" and b"record" in fields:
        fields |= {b"record": seal_message(fields[b"record"]), b"offline": b"1"}
    elif kind == b"zone":
        zone = rest.decode(errors="replace")
        for field, value in fields.items():
            if field == b"head":
                fields[field] = seal(value, place_in_zone(zone, "head"))
            elif field.startswith(b"part:"):
                fields[field] = pack_part(zone, field.removeprefix(b"part:").decode(errors="replace"), value)
            elif field == b"released":
                fields[field] = _whole_number(value)
    has_numbers = all(fields.get(field, b"0").isdigit() for field in _NUMBERS)
    if has_numbers and not checksums.has_valid_fields(kind.decode(), name, fields):
        fields[b"sum"] = checksums.sum_of_fields(kind.decode(), name, fields)
    return fields


def _convert_items(kind: bytes, piece: Piece) -> Items:
    match kind, piece.kind:
        case b"games", "hash":
            return [
                [game, seal(settings, identity.place_of_settings(game.decode(errors="replace")))]
                for game, settings in piece.items
            ]
        case _, "hash" if kind == keys.LISTINGS.encode():
            return [[id_, seal(listing, checksums.LISTING)] for id_, listing in piece.items]
        case b"inbox", "stream":
            return [_convert_message(item) for item in piece.items]
        case _, "list" if kind in _SEALED_LISTS:
            return [[seal(value, _SEALED_LISTS[kind])] for (value,) in piece.items]
    return piece.items


def _convert_message(item: list[bytes]) -> list[bytes]:
    match item:
        case [*start, b"body", body] if start[1::2] == [b"account", b"name"]:
            address = checksums.sum_of_address(start[2], start[4])
            return [*start, b"body", body and seal_message(body), b"sum", address]
    return item


def _whole_number(stored: bytes) -> bytes:
    """Some versions of Redis wrote 100000000 as 1e+8."""
    with contextlib.suppress(ValueError, OverflowError):
        return b"%d" % float(stored)
    return stored
