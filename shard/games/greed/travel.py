"""How mechs come and go other than on foot: joining, logging out, revival and teleports.

A mech that leaves is removed and posted whole in one commit, so it is always in exactly one place.
"""

from collections.abc import Sequence

from core_ext.greed.core import GreedCore
from shard.game import Step
from shard.games.greed import messages
from shard.games.greed.content import Content
from shard.games.greed.land import Land
from shard.games.greed.loading import reading
from shard.games.greed.messages import Arrive, Body, Join, Teleport, TeleportReceipt
from shard.games.greed.zone_ids import zone_at
from store.commits import Location, Message


class Travel:
    def __init__(self, core: GreedCore, land: Land, content: Content) -> None:
        self._core = core
        self._land = land
        self._rules = content.rules
        self.step = Step()
        """What has happened since the last tick."""

    def deliver(self, inbox: Sequence[Message]) -> int:
        delivered = 0
        for position, message in enumerate(inbox):
            with reading(f"a message for account {message.account}"):
                body = None if message.newcomer else messages.decode(message.body)
                # Asked of every message, so that their land loads while the first one waits for its own.
                has_land = not isinstance(body, Join | Arrive) or self._core.want_land(body.x, body.y)
                if has_land and position == delivered:
                    self._apply(message, body)
                    delivered += 1
        return delivered

    def log_out(self, account: int) -> None:
        if (position := self._core.position_of(account)) is not None:
            saved = Arrive(x=position[0], y=position[1], record=self._take_out(account))
            self.step.changes.locations[account] = Location(zone_at(*position), saved.encode())

    def revive(self, account: int) -> None:
        if (position := self._core.position_of(account)) is not None:
            x, y = self._land.nearest_village(*position)
            self._core.repair(account)
            self._post(account, Arrive(x=x, y=y, record=self._take_out(account)))

    def _apply(self, message: Message, body: Body | None) -> None:
        if body is None:
            x, y = self._land.start_for(message.account)
            self._post(message.account, Join(x=x, y=y, name=message.newcomer))
        elif isinstance(body, Teleport):
            self._teleport(message.account, body)
        else:
            self._land_mech(message.account, body)

    def _teleport(self, account: int, order: Teleport) -> None:
        if (origin := self._core.position_of(account)) is None:
            self._write_receipt(order.receipt, TeleportReceipt(outcome="missed"))
            return
        record = self._take_out(account)
        self._post(account, Arrive(x=order.x, y=order.y, record=record, receipt=order.receipt, origin=origin))

    def _land_mech(self, account: int, body: Join | Arrive) -> None:
        rules = self._rules
        if isinstance(body, Arrive):
            tile = self._core.put_in(body.x, body.y, body.record)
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
            return
        self.step.present[account] = True
        if isinstance(body, Arrive) and body.receipt:
            self._write_receipt(body.receipt, TeleportReceipt(outcome="landed", x=tile[0], y=tile[1]))

    def _turn_away(self, account: int, body: Join | Arrive) -> None:
        if isinstance(body, Arrive) and body.receipt and body.origin:
            self._write_receipt(body.receipt, TeleportReceipt(outcome="no_room"))
            self._post(account, Arrive(x=body.origin[0], y=body.origin[1], record=body.record))
            return
        # Another newcomer's start is safe ground too, and differs from one try to the next.
        x, y = self._land.start_for(account + (body.x << 16 | body.y))
        self._post(account, body.model_copy(update={"x": x, "y": y}))

    def _take_out(self, account: int) -> bytes:
        self.step.present[account] = False
        return self._core.take_out(account)

    def _post(self, account: int, body: Join | Arrive) -> None:
        zone = zone_at(body.x, body.y)
        self.step.changes.messages.append((zone, Message(account, body.encode())))
        self.step.changes.locations[account] = Location(zone)

    def _write_receipt(self, receipt: str, content: TeleportReceipt) -> None:
        self.step.changes.receipts[receipt] = content.model_dump_json().encode()
