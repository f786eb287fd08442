"""The staged battle as a server would send it."""

from copy import copy
from itertools import groupby

import msgpack

from clients.python_bot import Entity
from loadtest.bench.workloads.staged_battle import StagedBattle
from protocol.greed import FIELDS
from protocol.packing import frame, varint
from protocol.session import ServerFrame, Welcome
from protocol.view import OFFSETS, Op, Terrain


def opening(battle: StagedBattle) -> bytes:
    """All up to the first snapshot. An entity's handle is its id less 1."""
    operations = b"".join(map(_terrain, battle.terrain))
    for unit in battle.view.entities.values():
        operations += _operation(Op.ENTER, unit.id - 1, unit.id, unit.x, unit.y)
        operations += _changes(battle, Entity(unit.id, 0, 0), unit)
    return (
        Welcome(1, battle.view.me.name, 1, "k" * 32).encode()
        + frame(ServerFrame.CATALOG, msgpack.packb(battle.view.catalog))
        + frame(ServerFrame.SNAPSHOT, varint(1) + varint(0) + varint(0) + operations)
    )


def next_turn(battle: StagedBattle) -> bytes:
    before = [copy(unit) for unit in battle.view.entities.values()]
    events, operations = battle.take_turn(), b""
    for old, unit in zip(before, battle.view.entities.values(), strict=True):
        if (step := (unit.x - old.x, unit.y - old.y)) in OFFSETS:
            operations += (Op.LONG_STEP << 8 | (unit.id - 1) << 2 | OFFSETS.index(step)).to_bytes(2)
        operations += _operation(Op.UPDATE, unit.id - 1) + _changes(battle, old, unit)
    for kind, source, target, amount in events:
        operations += _operation(
            Op.EVENT, kind, *(each.id if each else 0 for each in (source, target)), amount
        )
    return frame(ServerFrame.VIEW, operations)


def _operation(op: Op, *numbers: int) -> bytes:
    return bytes([op]) + b"".join(map(varint, numbers))


def _changes(battle: StagedBattle, old: Entity, new: Entity) -> bytes:
    mask, values = 0, b""
    for field in FIELDS:
        if (value := getattr(new, field.name, None)) is not None and value != getattr(old, field.name):
            mask |= 1 << field.number
            if field.table:
                value = 1 + [row["key"] for row in battle.view.catalog[field.table]].index(value)
            values += varint(len(value)) + value.encode() if isinstance(value, str) else varint(value)
    return varint(mask) + values


def _terrain(patch: Terrain) -> bytes:
    runs = (
        varint((len(list(run)) - 1) << 3 | height) + bytes([tile])
        for (tile, height), run in groupby(zip(patch.tiles, patch.heights, strict=True))
    )
    return _operation(Op.TERRAIN, patch.patch_x, patch.patch_y) + b"".join(runs)
