"""Checks that nothing in a stored GREED world has been copied or lost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from core_ext.engine.engine import MAX_ZONES_ACROSS
from core_ext.greed.core import GreedCore
from protocol.greed import Kind
from shard.games.greed import messages
from shard.games.greed.content import Content
from shard.games.greed.tools.holding_audit import HoldingFault, check_holdings
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid import recovery
from shard.grid.inbox import UNREADABLE
from shard.grid.messages import Arrive, Body, Join
from shard.grid.zone_ids import CHUNKS_ACROSS, index_of, is_zone, zone_of_index
from shard.plugins.audit import Findings, Problem, check_locations, check_store
from store.checksums import MISMATCH, Corrupt
from store.world.commits import Location, Message
from store.world.journals import SavedZone
from store.world.parts import Parts
from store.world.reader import WorldReader

UNITS = (Kind.MECH, Kind.ALLY, Kind.HOSTILE, Kind.UNIT)
ASSETS = ("units", "items", "credits")


def contents_of(entity: dict[str, Any]) -> list[dict[str, Any]]:
    """The entity, and all of value that it carries. A spawner holds only blueprints."""
    hold = () if entity["kind"] == Kind.NEST else entity["inventory"]
    return [entity, *(thing for thing in hold if thing.get("kind") in (Kind.UNIT, Kind.ITEM))]


def count_assets(entities: Iterable[dict[str, Any]]) -> Counter[str]:
    everything = [each for entity in entities for each in contents_of(entity)]
    return Counter(
        units=sum(each["kind"] in UNITS for each in everything),
        items=sum(each["kind"] == Kind.ITEM for each in everything),
        credits=sum(each.get("credits", 0) for each in everything),
    )


class StoredEntity(NamedTuple):
    place: str
    """One of "land", "inbox", "mailbox" and "offline"."""
    zone: str
    entity: dict[str, Any]

    def contents(self) -> list[dict[str, Any]]:
        return contents_of(self.entity)

    def __str__(self) -> str:
        if self.place == "land":
            return f"at {self.entity['x']}, {self.entity['y']}"
        if self.place == "inbox":
            return f"in the inbox of zone {self.zone}"
        return f"in an offline player's {'mailbox' if self.place == 'mailbox' else 'record'}"


@dataclass
class Audit(Findings):
    entities: list[StoredEntity] = field(default_factory=list)
    players: dict[int, list[tuple[str, bool]]] = field(default_factory=dict)
    """Each zone in which an account really is, and whether it is offline there."""
    surplus: dict[str, int] = field(default_factory=dict)
    """Of each asset that differs, how much more the world holds than the ledger says."""
    holding_faults: list[HoldingFault] = field(default_factory=list)


def audit(reader: WorldReader, plan: WorldPlan, content: Content) -> Audit:
    return _Auditor(reader, GreedCore(plan.size, plan.seed, 1, content)).run()


class _Auditor:
    def __init__(self, reader: WorldReader, scratch: GreedCore) -> None:
        self._reader = reader
        self._scratch = scratch
        self._result = Audit()
        self._ids_issued: dict[str, int] = {}
        self._pending: list[tuple[int, Body]] = []

    def run(self) -> Audit:
        result, locations = self._result, self._reader.locations()
        for zone, saved, parts in self._reader.zones():
            self._read_zone(zone, saved, parts)
        pending = list(self._reader.messages())
        for zone, message in pending:
            self._read_message("inbox", zone, message)
        for message in self._reader.mailboxes():
            self._read_message("mailbox", "", message)
        for account, location in locations.items():
            if location.record is not None:
                self._read_message("offline", location.zone, Message(account, location.record))
        result.counts = {
            "zones": len(self._ids_issued),
            "players": len(locations),
            "messages": len(pending),
            "entities": len(result.entities),
            **count_assets(each.entity for each in result.entities),
        }
        result.problems += [*self._check_ids(), *self._check_ledger(), *self._check_tiles()]
        result.problems += self._check_locations(locations)
        entities = (each.entity for each in result.entities)
        result.holding_faults = check_holdings(entities, self._reader.claims(), self._pending)
        result.problems += [Problem("holding", fault.text) for fault in result.holding_faults]
        result.problems += check_store(self._reader)
        return result

    def _unreadable(self, what: str, reason: object) -> None:
        self._result.problems.append(Problem("unreadable", f"{what} cannot be read: {reason}"))

    def _read_zone(self, zone: str, saved: SavedZone, stored: Parts) -> None:
        if not (stored or saved.starts or saved.head is not None):
            return
        if not is_zone(zone):
            self._unreadable(f"zone {zone}", "no world has such a zone")
            return
        parts, strays = split_parts(saved, stored)
        for part in strays:
            self._unreadable(f"part {part} of zone {zone}", "no zone has such a part")
        recovered = recovery.recover(self._scratch, zone, saved, parts)
        self._ids_issued[zone] = recovered.ids_issued
        for fault in dict.fromkeys(recovered.faults):
            self._unreadable(f"zone {zone}", fault)
        for part, error in load_each(self._scratch, zone, recovered.parts):
            if error is not None:
                self._unreadable(f"part {part} of zone {zone}", error)
            entities = self._scratch.entities().values()
            self._result.entities += [StoredEntity("land", zone, each) for each in entities]

    def _read_message(self, place: str, zone: str, message: Message) -> None:
        try:
            if isinstance(message.body, Corrupt):
                raise ValueError(MISMATCH)
            body = None if message.newcomer else messages.decode(message.body)
            if body is not None:
                self._pending.append((message.account, body))
            if isinstance(body, Arrive):
                self._result.entities.append(
                    StoredEntity(place, zone, self._scratch.describe_record(body.record))
                )
            elif isinstance(body, messages.PlayerMessage) and body.parcel:
                self._result.entities.append(
                    StoredEntity(place, zone, self._scratch.describe_record(body.parcel))
                )
            elif body is None or isinstance(body, Join):
                # A player who has no mech yet.
                self._result.players.setdefault(message.account, []).append((zone, False))
        except UNREADABLE as error:
            what = {
                "inbox": f"a message to zone {zone}",
                "mailbox": f"a message for account {message.account}",
                "offline": f"the record of account {message.account}",
            }[place]
            self._unreadable(what, error)

    def _check_ids(self) -> Iterator[Problem]:
        by_id = defaultdict(list)
        for stored in self._result.entities:
            for each in stored.contents():
                by_id[each["id"]].append(stored)
        for entity_id, copies in by_id.items():
            if len(copies) > 1:
                places = " and ".join(map(str, copies))
                yield Problem("duplicate", f"entity {entity_id} exists {len(copies)} times: {places}")
            number, index = divmod(entity_id, MAX_ZONES_ACROSS**2)
            if number > self._ids_issued.get(zone := zone_of_index(index), 0):
                yield Problem("id", f"entity {entity_id} has an id that zone {zone} would issue again")

    def _check_ledger(self) -> Iterator[Problem]:
        ledger = self._reader.ledger()
        for asset in ASSETS:
            expected = ledger.get(f"{asset}.created", 0) - ledger.get(f"{asset}.destroyed", 0)
            if (found := self._result.counts[asset]) != expected:
                self._result.surplus[asset] = found - expected
                yield Problem("ledger", f"the world holds {found} {asset}, but the ledger says {expected}")

    def _check_tiles(self) -> Iterator[Problem]:
        blockers: dict[tuple[int, int], int] = {}
        for stored in self._result.entities:
            entity = stored.entity
            if stored.place == "land" and entity["kind"] not in (Kind.LOOT, Kind.NEST):
                first = blockers.setdefault((entity["x"], entity["y"]), entity["id"])
                if first != entity["id"]:
                    yield Problem("overlap", f"entities {first} and {entity['id']} both stand {stored}")

    def _check_locations(self, locations: dict[int, Location]) -> Iterator[Problem]:
        found = self._result.players
        for stored in self._result.entities:
            if account := stored.entity["account"]:
                found.setdefault(account, []).append((stored.zone, stored.place == "offline"))
        return check_locations(locations, found, "mech")


def split_parts(saved: SavedZone, stored: Parts) -> tuple[Parts, list[int]]:
    """The parts to recover a zone from, and the stored ones that no zone has."""
    strays = [part for part in stored if not 0 <= part < CHUNKS_ACROSS**2]
    valid = {part: records for part, records in stored.items() if part not in strays}
    return dict.fromkeys(recovery.parts_to_recover(saved)) | valid, strays


def load_each(scratch: GreedCore, zone: str, parts: dict[int, bytes]) -> Iterator[tuple[int, object]]:
    """Each part while it is loaded, with its error or None. One by one, since a core refuses an id twice."""
    for part, records in parts.items():
        scratch.open_zone(index_of(zone), 0, 0)
        try:
            if isinstance(records, Corrupt):
                raise ValueError(MISMATCH)
            scratch.replay(index_of(zone), records, 1 << part)
        except ValueError as error:
            yield part, error
        else:
            yield part, None
        scratch.close_zone(index_of(zone))
