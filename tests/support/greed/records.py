"""Writes stored records that the core itself never would."""

from protocol.greed import FIELDS
from protocol.packing import varint

RECORD_WHOLE = 2
HOLD_BIT = 62


def _masked(values, extra=0):
    given = [field for field in FIELDS if field.name in values]
    packed = varint(sum(1 << field.number for field in given) | extra)
    for field in given:
        value = values[field.name]
        packed += varint(len(value)) + value.encode() if isinstance(value, str) else varint(value)
    return packed


def whole_record(entity_id, things=(), at=(0, 0), **values):
    """An entity, as `extract_player` would return it. Each of its things is a dict with an `id`."""
    record = b"".join(map(varint, (RECORD_WHOLE, entity_id, *at))) + _masked(values, bool(things) << HOLD_BIT)
    if things:
        record += varint(len(things))
    return record + b"".join(
        varint(thing["id"]) + varint(thing.get("depth", 0)) + _masked(thing) for thing in things
    )
