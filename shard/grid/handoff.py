"""Handoff: how entities enter a shard and leave it, by crossing, joining, logging out or teleporting.

One that leaves is removed and posted whole in one commit, so it is always in exactly one place.
"""

from dataclasses import dataclass
from functools import partial

from core_ext.engine.engine import CHUNK_SIDE, Engine
from protocol.limits import VIEW_RADIUS
from shard.containment import Activity, Failed, Guard, detail_of
from shard.grid.messages import Arrive, Join, Teleport, TeleportReceipt
from shard.grid.rules import Terrain
from shard.grid.zone_ids import zone_at
from shard.tick_output import TickOutput
from shard.undo import UndoLog
from store.accounts.admin_actions import SaveReceipt
from store.world.commits import Location, Message

Tile = tuple[int, int]


@dataclass(eq=False)
class Handoff:
    _core: Engine
    _terrain: Terrain
    _guard: Guard
    _undo: UndoLog
    _output: TickOutput

    # Leaving

    def cross(self, account: int, origin: Tile, target: Tile, record: bytes) -> None:
        """Send on what the core has moved onto another shard's land."""
        x, y = target
        body = Arrive(x=x, y=y, record=record, origin=origin, on_foot=True)
        activity = Activity("departure of account", account or "none", detail_of(record))
        try:
            self._guard.run(activity, partial(self._post, account, body), self._undo)
        except Failed as failure:
            # It has left the core, and a step cannot be taken back.
            zone, output = zone_at(x, y), self._output
            output.quarantine_message(zone, Message(account, body.encode()), str(failure), is_intact=True)
            if account:
                output.changes.locations[account] = Location(zone)
                output.present[account] = False

    def send_to(self, account: int, x: int, y: int, receipt: str | None = None) -> None:
        if (origin := self._core.position_of(account)) is not None:
            record = self._core.extract_player(account)
            self._post(account, Arrive(x=x, y=y, record=record, receipt=receipt, origin=origin))

    def teleport(self, account: int, body: Teleport) -> None:
        if self._core.position_of(account) is None:
            self._write_receipt(body.receipt, TeleportReceipt(outcome="missed"))
        elif not self._core.is_in_world(body.x // CHUNK_SIDE, body.y // CHUNK_SIDE):
            self._write_receipt(body.receipt, TeleportReceipt(outcome="no_room"))
        else:
            self.send_to(account, body.x, body.y, body.receipt)

    def respawn(self, account: int, x: int, y: int) -> None:
        self._post(account, Arrive(x=x, y=y, record=self._core.extract_player(account), wakes=True))

    def log_out(self, account: int) -> None:
        if (position := self._core.position_of(account)) is not None:
            saved = Arrive(
                x=position[0], y=position[1], record=self._core.extract_player(account), wakes=True
            )
            self._output.log_out(account, zone_at(*position), saved.encode())

    # Entering

    def route_newcomer(self, account: int, name: str) -> None:
        x, y = self._terrain.start_for(account)
        self._post(account, Join(x=x, y=y, name=name))

    def is_ready_for(self, body: Join | Arrive) -> bool:
        """Whether the land is loaded where it will be placed. If not, it is asked for."""
        self._core.request_chunks(body.x, body.y)
        # One who comes on foot needs only the land that they could already see, so they never wait.
        on_foot = isinstance(body, Arrive) and body.on_foot
        return self._core.is_loaded(body.x, body.y, VIEW_RADIUS if on_foot else CHUNK_SIDE)

    def arrive(self, account: int, body: Join | Arrive) -> bool:
        """False if there was no room, and it has been sent on."""
        if (tile := self._terrain.place(account, body)) is None:
            self._bounce(account, body)
            return False
        if account:
            self._output.present[account] = True
        if isinstance(body, Arrive) and body.receipt:
            self._write_receipt(body.receipt, TeleportReceipt(outcome="landed", x=tile[0], y=tile[1]))
        return True

    def _bounce(self, account: int, body: Join | Arrive) -> None:
        if isinstance(body, Arrive) and body.origin:
            if body.receipt:
                self._write_receipt(body.receipt, TeleportReceipt(outcome="no_room"))
            # One on foot goes to and fro, in the saved inboxes, until either side has room.
            turn_back = (body.x, body.y) if body.on_foot else None
            x, y = body.origin
            self._post(account, Arrive(x=x, y=y, record=body.record, origin=turn_back, on_foot=body.on_foot))
            return
        # Another newcomer's start is safe ground too, and differs from one try to the next.
        x, y = self._terrain.start_for(account + (body.x << 16 | body.y))
        self._post(account, body.model_copy(update={"x": x, "y": y}))

    def _post(self, account: int, body: Join | Arrive) -> None:
        self._output.hand_off(account, zone_at(body.x, body.y), body.encode())

    def _write_receipt(self, receipt: str, content: TeleportReceipt) -> None:
        self._output.changes.writes.append(SaveReceipt(receipt, content.model_dump_json().encode()))
