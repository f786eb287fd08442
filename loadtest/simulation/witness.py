"""Remembers every state that Redis has saved, to hold each client's view against."""

from typing import Any

import msgpack

from clients.python_bot import Entity, Kind, View
from loadtest.belongings import Belongings, shown_belongings, stored_belongings
from loadtest.simulation.timeline import Violation
from shard.games.greed import messages
from shard.games.greed.content import Content
from shard.games.greed.cores import new_core
from shard.games.greed.recovery import HEADER
from shard.games.greed.world import WorldPlan
from shard.games.greed.zone_ids import index_of
from store.checksums import SEAL_BYTES
from store.requests import Request


class Witness:
    def __init__(self, plan: WorldPlan, content: Content) -> None:
        # It watches every zone, as a neighbour would.
        self._core, self._empty = (new_core(plan.size, plan.seed, 100, content) for _ in range(2))
        self._zones: set[str] = set()
        self._commits: set[tuple[bytes, bytes, int]] = set()
        self._states: set[tuple[int, int, int, int]] = set()
        self._belongings: set[tuple[int, Belongings]] = set()
        self._commands: dict[int, int] = {}
        self.crossings = self.blows_abroad = self.handovers = 0

    def see_saved(self, request: Request[Any]) -> None:
        if request.name != "commit":
            return
        commit = msgpack.unpackb(request.argument, raw=True)
        identity = commit[b"epoch"], commit[b"incarnation"], commit[b"sequence"]
        if identity in self._commits:
            return
        self._commits.add(identity)
        for zone in commit[b"zones"]:
            self.handovers += zone[b"heir"] is not None
            if zone[b"entry"]:
                self._replay(zone[b"id"].decode(), zone[b"entry"][HEADER.size : -SEAL_BYTES])
        self._core.step()
        for entity in self._core.entities().values():
            self._remember(entity)
        for body in [message[3][:-SEAL_BYTES] for message in commit[b"messages"]]:
            self._see_message(messages.decode(body))

    def check_seen(self, player: str, entity: Entity) -> None:
        if (entity.id, entity.x, entity.y, entity.hp) not in self._states:
            raise Violation(f"{player} was shown what had not been saved: {entity}")

    def check_belongings(self, player: str, view: View) -> None:
        if (view.me.id, shown := shown_belongings(view)) not in self._belongings:
            raise Violation(f"{player} was shown what had not been saved: {shown}")

    def commands_saved(self, mech: int) -> int:
        return self._commands.get(mech, 0)

    def _replay(self, zone: str, records: bytes) -> None:
        if zone not in self._zones:
            self._zones.add(zone)
            self._core.open_zone(index_of(zone), 0, 0, ghost=True)
        try:
            self._core.replay(index_of(zone), records)
        except ValueError as error:
            raise Violation(f"the journal of zone {zone} contradicts itself: {error}") from error

    def _see_message(self, body: messages.Body) -> None:
        self.blows_abroad += isinstance(body, messages.Blow)
        if isinstance(body, messages.Arrive):
            self.crossings += bool(body.on_foot)
            self._remember(self._empty.describe_traveller(body.record))

    def _remember(self, entity: dict[str, Any]) -> None:
        self._states.add((entity["id"], entity["x"], entity["y"], entity["hp"]))
        if entity["kind"] == Kind.MECH:
            self._belongings.add((entity["id"], stored_belongings(entity)))
            self._commands[entity["id"]] = max(self.commands_saved(entity["id"]), entity["last_command"])
