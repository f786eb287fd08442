"""What one player can see of GREED, kept up to date from the server's frames."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import msgpack

from protocol import view as wire
from protocol.greed import FIELDS, EventKind, Kind
from protocol.limits import PATCH_MEMORY, PATCH_SIZE
from protocol.packing import ProtocolError

_OWN_HANDLE = 0
_FIELDS = {field.number: field for field in FIELDS}
_KINDS = {kind.value: kind for kind in Kind}
_EVENT_KINDS = {kind.value: kind for kind in EventKind}


@dataclass(slots=True)
class Entity:
    """A mech, unit, pile of loot or trigger. `credits` and `deaths` are known only of your own mech."""

    id: int
    x: int
    y: int
    kind: Kind | int = 0
    name: str = ""
    owner: int = 0
    hp: int = 0
    max_hp: int = 0
    level: int = 0
    base: str | None = None
    turret: str | None = None
    trigger: str | None = None
    target: int = 0
    credits: int = 0
    deaths: int = 0


class Tile(NamedTuple):
    key: str
    height: int
    surface: str
    safe: bool


class GameEvent(NamedTuple):
    """Something to animate. A party that this player has never seen is None."""

    kind: EventKind | int
    source: Entity | None
    target: Entity | None
    amount: int


class View:
    def __init__(self) -> None:
        self.entities: dict[int, Entity] = {}
        """All that is in view, by id, your own mech included."""
        self.catalog: dict[str, Any] = {}
        """The world's size and timing, and its tables of content."""
        self._handles: dict[int, Entity] = {}
        self._patches: dict[tuple[int, int], wire.Terrain] = {}
        self._before_snapshot: dict[int, Entity] = {}

    @property
    def me(self) -> Entity:
        return self._handles[_OWN_HANDLE]

    def tile(self, x: int, y: int) -> Tile | None:
        """The terrain at a place, or None outside the world and where none has been sent."""
        patch_x, patch_y = x // PATCH_SIZE, y // PATCH_SIZE
        patch = self._patches.get((patch_x % PATCH_MEMORY, patch_y % PATCH_MEMORY))
        if patch is None or (patch.patch_x, patch.patch_y) != (patch_x, patch_y):
            return None
        if max(x, y) >= self.catalog["size"]:
            return None
        index = y % PATCH_SIZE * PATCH_SIZE + x % PATCH_SIZE
        row = self.catalog["tiles"][patch.tiles[index]]
        return Tile(row["key"], patch.heights[index], row["surface"], row["safe"])

    def content(self, table: str, key: str | None) -> dict[str, Any]:
        """One row of the catalog, such as `content("bases", entity.base)`."""
        return {row["key"]: row for row in self.catalog[table]}[key]  # type: ignore[no-any-return]

    def _set_catalog(self, payload: bytes) -> None:
        self.catalog = msgpack.unpackb(payload)

    def _start_snapshot(self) -> None:
        self._before_snapshot = dict(self.entities)
        self.entities.clear()
        self._handles.clear()
        self._patches.clear()

    def _apply(self, operations: Iterable[wire.Operation]) -> tuple[list[wire.Result], list[GameEvent]]:
        results: list[wire.Result] = []
        events: list[GameEvent] = []
        try:
            for operation in operations:
                if isinstance(operation, wire.Result):
                    results.append(operation)
                elif isinstance(operation, wire.Event):
                    events.append(self._describe(operation))
                else:
                    self._change(operation)
        except LookupError as error:
            raise ProtocolError(f"the server named something that it never described: {error}") from error
        self._before_snapshot.clear()
        return results, events

    def _change(self, operation: wire.Operation) -> None:
        match operation:
            case wire.Move(handle, dx, dy):
                entity = self._handles[handle]
                entity.x += dx
                entity.y += dy
                self.entities[entity.id] = entity
            case wire.Update(handle, values):
                self._set_values(self._handles[handle], values)
            case wire.Leave(handle):
                del self.entities[self._handles[handle].id]
            case wire.Enter():
                self._enter(operation)
            case wire.Terrain(patch_x, patch_y):
                self._patches[patch_x % PATCH_MEMORY, patch_y % PATCH_MEMORY] = operation

    def _enter(self, operation: wire.Enter) -> None:
        entity = Entity(operation.id, operation.x, operation.y)
        self._set_values(entity, operation.values)
        # Whoever holds on to an entity, `me` above all, keeps a live one across a snapshot.
        if (held := self._before_snapshot.get(entity.id)) is not None:
            for field in fields(Entity):
                setattr(held, field.name, getattr(entity, field.name))
            entity = held
        self.entities[entity.id] = self._handles[operation.handle] = entity

    def _set_values(self, entity: Entity, values: wire.Values) -> None:
        for number, value in values.items():
            field = _FIELDS.get(number)
            if field is None:
                continue  # From a newer server.
            if isinstance(value, str):
                entity.name = value
            elif field.table is not None:
                setattr(entity, field.name, self.catalog[field.table][value - 1]["key"] if value else None)
            else:
                setattr(entity, field.name, _KINDS.get(value, value) if field.name == "kind" else value)

    def _describe(self, event: wire.Event) -> GameEvent:
        source, target = (
            None if each is None else self._handles[each] for each in (event.source, event.target)
        )
        return GameEvent(_EVENT_KINDS.get(event.kind, event.kind), source, target, event.amount)
