"""Remembers every state that Redis has saved, to check each client's view against."""

from collections import Counter, defaultdict
from typing import Any

import msgpack

from clients.python_bot import Entity, Kind, View
from core_ext.greed.core import GreedCore
from loadtest.errors import Violation
from loadtest.verify.assets import Assets, shown_assets, stored_assets
from loadtest.verify.simulation.balance import Balance
from shard.games.greed import messages
from shard.games.greed.content import Content
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.messages import Arrive, Body
from shard.grid.recovery import ALL_PARTS, HEADER
from shard.grid.zone_ids import index_of
from store.checksums import SEAL_BYTES
from store.client.requests import Request
from store.world.journals import Entry
from store.world.parts import correct_part
from store.world.quarantine import Quarantined

# What a parcel's report counts as. Each lender to a garrison gets one too.
ENDINGS = {"captured": "captures", "wild": "holdings_abandoned", "season": "holdings_ended_by_season"}


class Oracle:
    def __init__(self, plan: WorldPlan, content: Content) -> None:
        # It subscribes to every zone, as a neighbour would.
        self._core, self._empty = (GreedCore(plan.size, plan.seed, 100, content) for _ in range(2))
        self._zones: set[str] = set()
        self._commits: set[tuple[bytes, bytes, int]] = set()
        self._states: set[tuple[int, int, int, int]] = set()
        self._assets: set[tuple[int, Assets]] = set()
        self._commands: dict[int, int] = {}
        self._parts: defaultdict[str, dict[int, bytes]] = defaultdict(dict)
        self.expects_damage = False
        """A bit has been flipped, or something has been quarantined."""
        self.has_seen_loss = False
        """Land has been quarantined, with all that was on it."""
        self.counts: Counter[str] = Counter()
        self._balance = Balance()
        self._land: dict[int, dict[str, Any]] = {}
        self._parcels: set[bytes] = set()

    def see_saved(self, request: Request[Any], *, is_repair: bool = False) -> None:
        if request.name != "commit":
            return
        commit = msgpack.unpackb(request.argument, raw=True)
        identity = commit[b"epoch"], commit[b"incarnation"], commit[b"sequence"]
        if identity in self._commits:
            return
        self._commits.add(identity)
        quarantined = [Quarantined.decode(item) for item, _ in commit[b"quarantined"]]
        self.expects_damage |= bool(quarantined)
        lost = {item.zone for item in quarantined if item.kind == "zone"}
        self.has_seen_loss |= bool(lost)
        zones = {zone[b"id"].decode(): zone for zone in commit[b"zones"]}
        entry = Entry([b"index", commit.get(b"index", b""), b"records", request.bulk])
        # Their checkpoints do not follow from their journals.
        replaced = [name for name, zone in zones.items() if b"head" in zone and (is_repair or name in lost)]
        for name in self._zones.intersection(replaced):
            self._zones.remove(name)
            self._core.close_zone(index_of(name))
        for name, zone in zones.items():
            self.counts["zone_handovers"] += zone[b"new_owner"] is not None
            self._keep_a_copy(name, zone)
            # A commit whose checkpoints leave nothing unsaved has no entry.
            if name in replaced or (b"head" in zone and b"index" not in commit):
                kept = self._parts[name] if name in replaced else dict(zone[b"parts"])
                for part in kept:
                    self._replay(name, self._parts[name][part], 1 << part)
        for name in entry.zones:
            if name not in replaced and (section := entry.section_of(name)):
                self._replay(name, section[HEADER.size :])
        self._core.step()
        self._see_land(self._core.entities())
        self._see_sent(commit)
        # An entity in transit whose departure has failed is saved here, as it was last shown.
        for item in quarantined:
            if item.kind == "message" and item.is_intact:
                self._see_in_transit(messages.decode(item.data[0]))

    def check_seen(self, player: str, entity: Entity) -> None:
        if (entity.id, entity.x, entity.y, entity.hp) not in self._states:
            raise Violation(f"{player} was shown what had not been saved: {entity}")

    def check_assets(self, player: str, view: View) -> None:
        if (view.me.id, shown := shown_assets(view)) not in self._assets:
            raise Violation(f"{player} was shown what had not been saved: {shown}")

    def commands_saved(self, mech: int) -> int:
        return self._commands.get(mech, 0)

    def _keep_a_copy(self, name: str, zone: dict[bytes, Any]) -> None:
        """Of the stored parts, where no bit flips."""
        for part, stored in zone.get(b"parts", ()):
            self._parts[name].pop(int(part), None)
            if stored:
                self._parts[name][int(part)] = correct_part(name, int(part), stored)

    def _replay(self, zone: str, records: bytes, parts: int = ALL_PARTS) -> None:
        if zone not in self._zones:
            self._zones.add(zone)
            self._core.open_zone(index_of(zone), 0, 0, ghost=True)
        try:
            self._core.replay(index_of(zone), records, parts)
        except ValueError as error:
            raise Violation(f"the journal of zone {zone} contradicts itself: {error}") from error

    def _see_land(self, land: dict[int, dict[str, Any]]) -> None:
        for key, entity in land.items():
            self._remember(entity)
            if entity["owner"] and entity["kind"] == Kind.TRIGGER:
                self.counts["claims"] += entity["owner"] != self._land.get(key, entity)["owner"]
        self._land = land

    def _see_sent(self, commit: dict[bytes, Any]) -> None:
        sealed = [message[3] for message in commit[b"messages"]]
        sealed += [write[2] for write in commit[b"writes"] if write[0] == b"send_to_player"]
        sealed += [location[2] for location in commit[b"locations"] if location[2:] and location[2]]
        sent = [self._see_message(messages.decode(each[:-SEAL_BYTES])) for each in sealed]
        if not self.expects_damage:
            for line, amount in commit[b"ledger"]:
                self._balance.book(line.decode(), int(amount))
            self._balance.check(self._land, filter(None, sent))

    def _see_message(self, body: Body) -> dict[str, Any] | None:
        """Returns the entity or the parcel that it carries."""
        match body:
            case messages.Blow(victim=victim):
                target = self._land.get(victim)
                self.counts["blows_across_borders"] += 1
                self.counts["raid_blows_across_borders"] += bool(
                    target and target["kind"] == Kind.HOSTILE and target["owner"]
                )
            case Arrive():
                self.counts["crossings"] += bool(body.on_foot)
            case messages.PlayerMessage(parcel=bytes(record), holding=messages.HoldingNews(report=report)):
                parcel = self._empty.describe_record(record)
                if record not in self._parcels:
                    self._parcels.add(record)
                    self.counts.update(parcels=1, units_in_parcels=len(parcel["inventory"]))
                    if report:
                        self.counts.update({ENDINGS[report.kind]: 1, "defenders_fallen": len(report.fallen)})
                return parcel
        return self._see_in_transit(body)

    def _see_in_transit(self, body: Body) -> dict[str, Any] | None:
        if not isinstance(body, Arrive):
            return None
        self._remember(entity := self._empty.describe_record(body.record))
        return entity

    def _remember(self, entity: dict[str, Any]) -> None:
        self._states.add((entity["id"], entity["x"], entity["y"], entity["hp"]))
        if entity["kind"] == Kind.MECH:
            self._assets.add((entity["id"], stored_assets(entity)))
            self._commands[entity["id"]] = max(self.commands_saved(entity["id"]), entity["last_command"])
