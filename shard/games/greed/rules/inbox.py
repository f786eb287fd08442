"""GREED's `shard.grid.rules.MessageRules`, and the blows that cross a border."""

from typing import assert_never

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import DISBANDING, GreedCore
from shard.budget import STORE_REQUEST_WORK
from shard.containment import Activity
from shard.games.greed import messages
from shard.games.greed.messages import Announcement, Blow, GreedBody, PlayerMessage, Said
from shard.games.greed.rules.dispatcher import RuleDispatcher
from shard.games.greed.rules.moderation import announce
from shard.games.greed.rules.scrapping import scrap
from shard.grid.messages import GridBody
from shard.grid.zone_ids import zone_at
from shard.tick_output import TickOutput
from store.world.commits import Message


class GreedMessageRules:
    def __init__(self, core: GreedCore, referee: RuleDispatcher, output: TickOutput) -> None:
        self._core = core
        self._referee = referee
        self._output = output

    def decode(self, body: bytes) -> GridBody | GreedBody:
        return messages.decode(body)

    def is_ready(self, body: GreedBody) -> bool:
        if isinstance(body, Blow) and body.effect == DISBANDING:
            # The one blow that may be meant for land where nobody is.
            self._core.want_land(body.x, body.y)
            return self._core.has_land(body.x, body.y, CHUNK_SIDE)
        return True

    def is_best_effort(self, body: GreedBody) -> bool:
        is_chat = isinstance(body, Said) or (isinstance(body, PlayerMessage) and not body.is_kept)
        return is_chat or (isinstance(body, Blow) and body.effect != DISBANDING and not body.item)

    def apply(self, zone: str, account: int, body: GreedBody) -> None:
        match body:
            case PlayerMessage():
                self._referee.read_letter(account, body)
            case Said():
                self._referee.chat.hear(body)
            case Announcement():
                announce(self._referee.table, zone, body)
            case Blow():
                self._land_blow(body)
            case _:
                assert_never(body)

    def on_spawn(self, account: int, *, is_new: bool) -> None:
        self._referee.wake(account, is_new=is_new)

    def on_delete(self, account: int, record: bytes) -> None:
        scrap(self._referee.table, account, record)

    def send_blows(self) -> None:
        for blow in self._core.take_blows():
            activity = Activity("blow sent by unit", blow["attacker"] or "none")
            self._referee.table.attempt(activity, lambda sent: self._post_blow(Blow(**sent)), blow)
            if blow["order"]:  # These take no turn, so nothing else paces them.
                self._referee.table.throttle.charge(blow["account"], STORE_REQUEST_WORK)

    def _land_blow(self, blow: Blow) -> None:
        table = self._referee.table
        if blow.leaves_nothing:
            table.dealings.strip(blow.victim, blow.army)
        has_landed, gone_to = self._core.land_blow(blow.model_dump())
        if gone_to is not None and not blow.followed:
            self._post_blow(blow.model_copy(update={"x": gone_to[0], "y": gone_to[1], "followed": True}))
        # An item with a radius sends a blow to each unit, and is spent whomever it reaches.
        elif not has_landed and blow.account and blow.item and not table.content.items[blow.item].radius:
            table.mail(blow.account, PlayerMessage(returned_item=blow.item))

    def _post_blow(self, blow: Blow) -> None:
        self._output.changes.messages.append((zone_at(blow.x, blow.y), Message(0, blow.encode())))
