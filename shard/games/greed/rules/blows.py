"""Blows that cross a shard border: damage, repair, items and orders for a ghost."""

from dataclasses import dataclass

from core_ext.greed.core import GreedCore
from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Kind
from shard.budget import STORE_REQUEST_WORK
from shard.containment import Activity, Guard
from shard.games.greed.content import Content
from shard.games.greed.messages import Blow, PlayerMessage
from shard.games.greed.rules.services import Outbox
from shard.grid.throttle import Throttle
from shard.grid.zone_ids import zone_at
from shard.tick_output import TickOutput
from shard.undo import UndoLog
from store.world.commits import Message


@dataclass
class Blows:
    _core: GreedCore
    _api: ScriptApi
    _guard: Guard
    _undo: UndoLog
    _output: TickOutput
    _throttle: Throttle
    _content: Content
    _outbox: Outbox

    def send_all(self) -> None:
        for blow in self._core.take_blows():
            activity = Activity("blow sent by unit", blow["attacker"] or "none")
            self._guard.attempt(activity, lambda: self.post(Blow(**blow)), self._undo)  # noqa: B023
            if blow["order"]:  # These take no turn, so nothing else paces them.
                self._throttle.charge(blow["account"], STORE_REQUEST_WORK)

    def post(self, blow: Blow) -> None:
        self._output.changes.messages.append((zone_at(blow.x, blow.y), Message(0, blow.encode())))

    def apply(self, blow: Blow) -> None:
        if blow.leaves_nothing:
            self._api.strip(blow.victim, blow.army)
        has_landed, gone_to = self._core.apply_blow(blow.model_dump())
        if gone_to is not None and not blow.followed:
            self.post(blow.model_copy(update={"x": gone_to[0], "y": gone_to[1], "followed": True}))
        # An item with a radius sends a blow to each unit, and is spent whomever it reaches.
        elif not has_landed and blow.account and blow.item and not self._content.items[blow.item].radius:
            self._outbox.post(blow.account, PlayerMessage(returned_item=blow.item))

    def return_item(self, mech: EntityInfo, item: str) -> None:
        name = self._content.items[item].name
        self._api.grant(mech.id, [(0, {"kind": Kind.ITEM, "item": item})])
        self._outbox.inform(mech.account, f"Your {name} missed its target, and you have it back.")
