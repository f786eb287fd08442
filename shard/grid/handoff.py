"""How units come to a shard and leave it: crossing, joining, logging out, revival and teleports.

A unit that leaves is removed and posted whole in one commit, so it is always in exactly one place.
"""

from functools import partial

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import GreedCore
from protocol.limits import VIEW_RADIUS
from shard.containment import Activity, Failed, Guard, detail_of, quarantine_message
from shard.game import TickOutput
from shard.games.greed.content import Content
from shard.games.greed.messages import Arrive, Join, Teleport, TeleportReceipt
from shard.games.greed.worldgen import Land
from shard.grid.zone_ids import zone_at
from shard.undo import UndoLog
from store.world.commits import Location, Message


class Handoff:
    def __init__(self, core: GreedCore, land: Land, content: Content, guard: Guard, undo: UndoLog) -> None:
        self._core = core
        self._land = land
        self._rules = content.rules
        self._guard = guard
        self._undo = undo

    @property
    def step(self) -> TickOutput:
        return self._undo.step

    def is_ready_for(self, body: Join | Arrive) -> bool:
        """Whether the land is loaded where a traveller will land. If not, it is asked for."""
        self._core.want_land(body.x, body.y)
        # One who comes on foot needs only the land that they could already see, so they never wait.
        on_foot = isinstance(body, Arrive) and body.on_foot
        return self._core.has_land(body.x, body.y, VIEW_RADIUS if on_foot else CHUNK_SIDE)

    def welcome(self, account: int, name: str) -> None:
        x, y = self._land.start_for(account)
        self._post(account, Join(x=x, y=y, name=name))

    def log_out(self, account: int, *, with_army: bool = True) -> None:
        if (position := self._core.position_of(account)) is not None:
            if with_army:
                self._core.park_army(account)
            saved = Arrive(x=position[0], y=position[1], record=self._core.take_out(account), wakes=True)
            self.step.changes.locations[account] = Location(zone_at(*position), saved.encode())
            self.step.present[account] = False

    def revive(self, account: int, *, at_start: bool = False) -> None:
        if (position := self._core.position_of(account)) is not None:
            x, y = self._land.start_for(account) if at_start else self._land.nearest_village(*position)
            self._core.repair(account)
            self._post(account, Arrive(x=x, y=y, record=self._core.take_out(account), wakes=True))

    def send_to(self, account: int, x: int, y: int, receipt: str | None = None) -> None:
        if (origin := self._core.position_of(account)) is not None:
            record = self._core.take_out(account)
            self._post(account, Arrive(x=x, y=y, record=record, receipt=receipt, origin=origin))

    def send_departures(self) -> None:
        shipments = ((0, *shipment) for shipment in self._core.take_shipments())
        for account, origin, (x, y), record in (*self._core.take_departures(), *shipments):
            body = Arrive(x=x, y=y, record=record, origin=origin, on_foot=True)
            activity = Activity("departure of account", account or "none", detail_of(record))
            try:
                self._guard.run(activity, partial(self._post, account, body), self._undo)
            except Failed as failure:
                # It has left the core, and a step cannot be taken back.
                self.set_aside(zone_at(x, y), Message(account, body.encode()), str(failure), is_intact=True)
                if account:
                    self.step.changes.locations[account] = Location(zone_at(x, y))
                    self.step.present[account] = False

    def set_aside(self, zone: str, message: Message, reason: str, *, is_intact: bool) -> None:
        quarantine_message(self.step.changes, zone, message, reason, is_intact=is_intact)

    def teleport(self, account: int, order: Teleport) -> None:
        if self._core.position_of(account) is None:
            self._write_receipt(order.receipt, TeleportReceipt(outcome="missed"))
        elif not self._core.is_in_world(order.x // CHUNK_SIDE, order.y // CHUNK_SIDE):
            self._write_receipt(order.receipt, TeleportReceipt(outcome="no_room"))
        else:
            self.send_to(account, order.x, order.y, order.receipt)

    def land(self, account: int, body: Join | Arrive) -> bool:
        """False if there was no room, and it has been sent on."""
        rules = self._rules
        if isinstance(body, Arrive):
            tile = self._core.put_in(body.x, body.y, body.record, bool(body.on_foot))
        else:
            tile = self._core.spawn_mech(
                body.x,
                body.y,
                account,
                body.name,
                rules.starter_base,
                rules.starter_turret,
                rules.starter_credits,
            )
        if tile is None:
            self._turn_away(account, body)
            return False
        if account:
            self.step.present[account] = True
        if isinstance(body, Arrive) and body.receipt:
            self._write_receipt(body.receipt, TeleportReceipt(outcome="landed", x=tile[0], y=tile[1]))
        return True

    def _turn_away(self, account: int, body: Join | Arrive) -> None:
        if isinstance(body, Arrive) and body.origin:
            if body.receipt:
                self._write_receipt(body.receipt, TeleportReceipt(outcome="no_room"))
            # One on foot goes to and fro, in the saved inboxes, until either side has room.
            turn_back = (body.x, body.y) if body.on_foot else None
            x, y = body.origin
            self._post(account, Arrive(x=x, y=y, record=body.record, origin=turn_back, on_foot=body.on_foot))
            return
        # Another newcomer's start is safe ground too, and differs from one try to the next.
        x, y = self._land.start_for(account + (body.x << 16 | body.y))
        self._post(account, body.model_copy(update={"x": x, "y": y}))

    def _post(self, account: int, body: Join | Arrive) -> None:
        zone = zone_at(body.x, body.y)
        self.step.changes.messages.append((zone, Message(account, body.encode())))
        if account:
            self.step.changes.locations[account] = Location(zone)
            self.step.present[account] = False

    def _write_receipt(self, receipt: str, content: TeleportReceipt) -> None:
        self.step.changes.receipts[receipt] = content.model_dump_json().encode()
