"""Writes stored records that the core itself never would."""

from protocol.greed import FIELDS
from protocol.packing import varint

RECORD_WHOLE = 2


def whole_record(entity_id, **values):
    """An entity at 0, 0, as `take_out` would return it."""
    given = [field for field in FIELDS if field.name in values]
    record = b"".join(map(varint, (RECORD_WHOLE, entity_id, 0, 0, sum(1 << field.number for field in given))))
    for field in given:
        value = values[field.name]
        record += varint(len(value)) + value.encode() if isinstance(value, str) else varint(value)
    return record
