"""Remembers every state that Redis has saved, to check each client's view against."""

from collections import defaultdict
from typing import Any

import msgpack

from clients.python_bot import Entity, Kind, View
from core_ext.greed.core import GreedCore
from loadtest.errors import Violation
from loadtest.verify.assets import Assets, shown_assets, stored_assets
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
        self.crossings = self.cross_shard_hits = self.transfers = 0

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
            self.transfers += zone[b"new_owner"] is not None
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
        for entity in self._core.entities().values():
            self._remember(entity)
        for body in [message[3][:-SEAL_BYTES] for message in commit[b"messages"]]:
            self._see_message(messages.decode(body))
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

    def _see_message(self, body: Body) -> None:
        self.cross_shard_hits += isinstance(body, messages.Blow)
        self.crossings += isinstance(body, Arrive) and bool(body.on_foot)
        self._see_in_transit(body)

    def _see_in_transit(self, body: Body) -> None:
        if isinstance(body, Arrive):
            self._remember(self._empty.describe_record(body.record))

    def _remember(self, entity: dict[str, Any]) -> None:
        self._states.add((entity["id"], entity["x"], entity["y"], entity["hp"]))
        if entity["kind"] == Kind.MECH:
            self._assets.add((entity["id"], stored_assets(entity)))
            self._commands[entity["id"]] = max(self.commands_saved(entity["id"]), entity["last_command"])
