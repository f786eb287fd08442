"""What one player can see of GREED, kept up to date from the server's frames."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, NamedTuple

import msgpack

from protocol import view as wire
from protocol.greed import FIELDS, EventKind, Intent, Kind, Order, notices, unit_name, unpack_place
from protocol.greed.barrage import Barrage
from protocol.greed.notices import Notice, Thing
from protocol.limits import PATCH_MEMORY, PATCH_SIZE
from protocol.names import key_of_name
from protocol.packing import ProtocolError

# The wire gives a height three bits.
HEIGHTS = range(8)
_OWN_HANDLE = 0
_FIELDS = {field.number: field for field in FIELDS}
_EVENT_KINDS = {kind.value: kind for kind in EventKind}
_ENUMS: dict[str, dict[int, int]] = {
    name: {member.value: member for member in table}
    for name, table in (("kind", Kind), ("intent", Intent), ("order", Order))
}


@dataclass(slots=True)
class Entity:
    """A mech, unit, pile of loot or trigger. A pile has the `item`, or `base` and `turret`, of its top."""

    id: int
    x: int
    y: int
    kind: Kind | int = 0
    name: str = ""
    owner: int = 0
    """The mech that commands an ally, holds a flag or has a claim on a pile; or a garrison's flag."""
    hp: int = 0
    max_hp: int = 0
    level: int = 0
    base: str | None = None
    turret: str | None = None
    trigger: str | None = None
    enemy: str | None = None
    item: str | None = None
    powerup: str | None = None
    count: int = 0
    """The things in a pile."""
    target: int = 0
    intent: Intent | int = Intent.WAIT
    readiness: int = 0
    """The time that it has saved towards its next moves, in percent."""
    order: Order | int = Order.NONE
    goal: int = 0
    party: int = 0
    rival: int = 0
    """The mech that this mech is in a fight with."""
    phase: int = 0
    """Of a boss: 0 until its fight begins."""
    # Known only of your own mech:
    credits: int = 0
    deaths: int = 0
    xp: int = 0
    shots: int = 0
    powerup_left: int = 0
    """Game time in milliseconds. 0 for a powerup that stays."""
    shield_until: int = 0
    """Not 0 while no player can attack it."""
    slots: int = 0
    deployments: int = 0
    deployed: int = 0
    """How many of its `deployments` it has used in this turn."""
    reach: int = 0
    army_cap: int = 0
    clan: int = 0

    @property
    def barrage(self) -> Barrage | None:
        """The tiles that a boss has marked for this mech."""
        return Barrage.unpack(self.goal) if self.kind == Kind.MECH else None


@dataclass(slots=True)
class Posting:
    """One of your deployed units, and roughly where it is. It may be out of view."""

    id: int
    base: str | None
    turret: str | None
    level: int
    x: int
    y: int


@dataclass(slots=True, frozen=True)
class Tile:
    key: str
    height: int
    surface: str
    safe: bool
    wild: bool
    """Whether players may fight each other here."""


class GameEvent(NamedTuple):
    """Something to animate. An entity that this player has never seen is None."""

    kind: EventKind | int
    source: Entity | None
    target: Entity | None
    amount: int


def health(unit: Entity | Thing) -> float:
    """The share of its HP that it has."""
    return unit.hp / max(1, unit.max_hp)


_ENTITY_FIELDS = {field.name for field in fields(Entity)}
_THING_FIELDS = {field.name for field in fields(Thing)}


@lru_cache(maxsize=2)
def _read_catalog(payload: bytes) -> tuple[Any, list[list[Tile]]]:
    """With each tile at each height. The clients of one process share it, or copies would fill the memory."""
    catalog = msgpack.unpackb(payload)
    return catalog, [
        [Tile(row["key"], height, row["surface"], row["safe"], row["wild"]) for height in HEIGHTS]
        for row in catalog.get("tiles", ())
    ]


class View:
    def __init__(self) -> None:
        self.entities: dict[int, Entity] = {}
        """All that is in view, by id, your own mech included."""
        self.catalog: dict[str, Any] = {}
        """The world's size and timing, and its tables of content. Other views share it, so change nothing."""
        self.slots: list[Thing] = []
        """What is ready to be deployed or used, by slot number."""
        self.inventory: list[Thing] = []
        self.army: list[Posting] = []
        self.quests = notices.QuestLog()
        self.party: list[str] = []
        self.ignored: list[str] = []
        self.dialogue: notices.Dialogue | None = None
        self.shop: notices.Shop | None = None
        """The dialogue and the shop close when the mech moves."""
        self.trade: notices.Trade | None = None
        self.inspection: notices.Inspection | None = None
        self.leaderboard: notices.Leaderboard | None = None
        self.party_leader: str | None = None
        self.companions: list[notices.Companion] = []
        self.invitation_code: notices.InvitationCode | None = None
        self.clan = notices.Clan()
        self.online: notices.Online | None = None
        self.holdings: dict[int, notices.Holding] = {}
        """The latest word of each holding that you have been near, by its flag's id, with the last
        `management` that you were sent."""
        self.estate = notices.Estate()
        self.world_map: notices.WorldMap | None = None
        self.season: notices.Season | None = None
        self.remembered: dict[str, str] = {}
        self.great_carrier: notices.GreatCarrier | None = None
        self._tiles: list[list[Tile]] = []
        self._held: list[wire.InventoryEntry] = []
        self._rows: dict[str, dict[str | None, dict[str, Any]]] = {}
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
        if patch is None or patch.patch_x != patch_x or patch.patch_y != patch_y:
            return None
        if x >= (size := self.catalog["size"]) or y >= size:
            return None
        index = y % PATCH_SIZE * PATCH_SIZE + x % PATCH_SIZE
        return self._tiles[patch.tiles[index]][patch.heights[index]]

    def content(self, table: str, key: str | None) -> dict[str, Any]:
        """One row of the catalog, such as `content("bases", entity.base)`."""
        if table not in self._rows:
            self._rows[table] = {row["key"]: row for row in self.catalog[table]}
        return self._rows[table][key]

    def is_hostile(self, entity: Entity) -> bool:
        """Whether it is a monster, or of a garrison that you could fight."""
        if entity.kind != Kind.HOSTILE or not entity.owner:
            return entity.kind == Kind.HOSTILE
        return (holding := self.holdings.get(entity.owner)) is not None and holding.stance == "enemy"

    @property
    def max_holdings(self) -> int:
        """How many the mech's level allows."""
        return sum(level <= self.me.level for level in self.catalog.get("holding_levels", ()))

    def count(self, thing: Thing) -> int:
        """How many share a thing's slot. All but one of them are listed in the `inventory`."""
        return 1 + sum(each.item == thing.item for each in self.inventory) if thing.item and thing.slot else 1

    def ignores(self, name: str) -> bool:
        return any(key_of_name(each) == key_of_name(name) for each in self.ignored)

    def label(self, subject: Entity | Thing | Posting) -> str:
        """What to call something, such as "level 5 heavy machine gun medium tank"."""
        if isinstance(subject, Entity) and subject.trigger:
            return str(self.content("triggers", subject.trigger)["name"])
        if not isinstance(subject, Posting) and subject.item:
            return str(self.content("items", subject.item)["name"])
        if not subject.base:
            return "credits"
        turret = self.content("turrets", subject.turret)["name"] if subject.turret else None
        return unit_name(subject.level, turret, self.content("bases", subject.base)["name"])

    def _set_catalog(self, payload: bytes) -> None:
        before, (self.catalog, self._tiles) = self.catalog, _read_catalog(payload)
        self._rows.clear()
        # The land in view must last until the snapshot, though its tiles may have new positions.
        if self._patches:
            positions = {row["key"]: position for position, row in enumerate(self.catalog["tiles"])}
            moved = bytes(positions.get(row["key"], 0) for row in before["tiles"]).ljust(256, b"\0")
            for patch in self._patches.values():
                patch.tiles = patch.tiles.translate(moved)

    def _start_snapshot(self) -> None:
        self._before_snapshot = dict(self.entities)
        self.entities.clear()
        self._handles.clear()
        self._patches.clear()
        self._set_hold([])
        self.dialogue = self.shop = self.trade = None

    def _apply(
        self, operations: Iterable[wire.Operation]
    ) -> tuple[list[wire.Result], list[GameEvent], list[Notice]]:
        results: list[wire.Result] = []
        events: list[GameEvent] = []
        decoded: list[Notice] = []
        try:
            for operation in operations:
                if isinstance(operation, wire.Move):  # Most operations are steps.
                    self._move(operation)
                elif isinstance(operation, wire.Result):
                    results.append(operation)
                elif isinstance(operation, wire.Event):
                    events.append(self._describe(operation))
                elif not isinstance(operation, wire.Notice):
                    self._change(operation)
                elif (notice := notices.decode_notice(operation.payload)) is not None:
                    self._apply_notice(notice)
                    decoded.append(notice)
            if self.catalog and _OWN_HANDLE not in self._handles:
                raise ProtocolError("the view has no mech of the player's own")
        except LookupError as error:
            raise ProtocolError(f"the server named something that it never described: {error}") from error
        self._before_snapshot.clear()
        return results, events, decoded

    def _apply_notice(self, notice: Notice) -> None:
        """Some notices are state, which the view keeps."""
        match notice:
            case notices.Dialogue():
                self.dialogue, self.shop = notice, None
            case notices.Shop():
                self.dialogue, self.shop = None, notice
            case notices.QuestLog():
                self.quests = notice
            case notices.Party(members, leader):
                self.party, self.party_leader = members, leader
                self.companions = [each for each in self.companions if each.name in members]
            case notices.Companions(members):
                self.companions = members
            case notices.InvitationCode():
                self.invitation_code = notice
            case notices.Clan():
                self.clan = notice
            case notices.Online():
                self.online = notice
            case notices.Holding(flag):
                last = self.holdings.get(flag)
                if (
                    last
                    and not notice.management
                    and (last.stance, last.owner) == (notice.stance, notice.owner)
                ):
                    notice = replace(notice, management=last.management)
                self.holdings[flag] = notice
            case notices.Estate():
                self.estate = notice
            case notices.WorldMap():
                self.world_map = notice
            case notices.Season():
                self.season = notice
            case notices.Remembered(values):
                self.remembered = values
            case notices.GreatCarrier(_, place):
                self.great_carrier = notice if place else None
            case notices.Ignored(names):
                self.ignored = names
            case notices.Trade(state):
                self.trade = None if state in ("done", "cancelled") else notice
            case notices.Inspection():
                self.inspection = notice
            case notices.Leaderboard():
                self.leaderboard = notice

    def _set_hold(self, held: list[wire.InventoryEntry]) -> None:
        self._held = held
        self.army = []
        top: list[Thing] = []
        levels = [top]
        for thing_id, depth, values in held:
            named = dict(self._named(values))
            thing = Thing(thing_id, **{name: named[name] for name in _THING_FIELDS & named.keys()})
            if thing.kind == Kind.TAG:
                place = unpack_place(named.get("post", 1))
                self.army.append(Posting(thing_id, thing.base, thing.turret, thing.level, *place))
            else:
                levels[depth].append(thing)
            levels[depth + 1 :] = [thing.cargo]
        self.slots = sorted((thing for thing in top if thing.slot), key=lambda thing: thing.slot)
        self.inventory = [thing for thing in top if not thing.slot]

    def _move(self, move: wire.Move) -> None:
        entity = self._handles[move.handle]
        entity.x += move.dx
        entity.y += move.dy
        self.entities[entity.id] = entity
        if move.handle == _OWN_HANDLE:
            self.dialogue = self.shop = None

    def _change(self, operation: wire.Operation) -> None:
        match operation:
            case wire.InventoryEdits():
                self._set_hold(operation.applied_to(self._held))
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
        for name, value in self._named(values):
            if name in _ENTITY_FIELDS:
                setattr(entity, name, value)

    def _named(self, values: wire.Values) -> Iterator[tuple[str, Any]]:
        for number, value in values.items():
            field = _FIELDS.get(number)
            if field is None:
                continue  # From a newer server.
            if isinstance(value, str):
                yield field.name, value
            elif field.table is not None:
                yield field.name, self.catalog[field.table][value - 1]["key"] if value else None
            else:
                yield field.name, _ENUMS[field.name].get(value, value) if field.name in _ENUMS else value

    def _describe(self, event: wire.Event) -> GameEvent:
        source, target = (
            None if each is None else self._handles[each] for each in (event.source, event.target)
        )
        return GameEvent(_EVENT_KINDS.get(event.kind, event.kind), source, target, event.amount)
