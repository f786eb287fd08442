"""GREED's `shard.grid.rules.MessageRules`: which rule takes each message."""

from dataclasses import dataclass
from functools import partial
from typing import Any, assert_never

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import DISBANDING, GreedCore
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Kind, unpack_place
from protocol.greed.limits import HOLDING_RADIUS
from shard.games.greed import messages
from shard.games.greed.messages import (
    Announcement,
    Blow,
    GreedBody,
    HoldingDue,
    PlayerMessage,
    Said,
    SaidToWorld,
)
from shard.games.greed.rules.blows import Blows
from shard.games.greed.rules.chat import Chats
from shard.games.greed.rules.holdings.holdings import HoldingRules
from shard.games.greed.rules.kills import Kills
from shard.games.greed.rules.moderation import Moderation
from shard.games.greed.rules.players import GreedPlayerRules
from shard.games.greed.rules.services import Entities, Outbox
from shard.games.greed.rules.social import Social
from shard.grid.messages import GridBody
from shard.limits import MAX_HOPS
from shard.tick_output import TickOutput


@dataclass
class GreedMessageRules:
    _core: GreedCore
    _api: ScriptApi
    _output: TickOutput
    _entities: Entities
    _outbox: Outbox
    _players: GreedPlayerRules
    _kills: Kills
    _blows: Blows
    _chats: Chats
    _social: Social
    _moderation: Moderation
    _holdings: HoldingRules | None

    def decode(self, body: bytes) -> GridBody | GreedBody:
        return messages.decode(body)

    def is_ready(self, body: GreedBody) -> bool:
        if isinstance(body, HoldingDue) or (isinstance(body, Blow) and body.effect == DISBANDING):
            # Only these may be meant for land where nobody is.
            self._core.request_chunks(body.x, body.y)
            return self._core.is_loaded(
                body.x, body.y, CHUNK_SIDE if isinstance(body, Blow) else HOLDING_RADIUS
            )
        return True

    def is_best_effort(self, body: GreedBody) -> bool:
        is_chat = isinstance(body, Said | SaidToWorld) or (
            isinstance(body, PlayerMessage) and not body.is_kept
        )
        return is_chat or (isinstance(body, Blow) and body.effect != DISBANDING and not body.item)

    def on_delete(self, account: int, record: bytes) -> None:
        """Book the mech and its cargo as destroyed, and disband the units that it left in the field."""
        self._output.changes.locations[account] = None
        mech = self._write_off(record)
        disbanding = partial(Blow, attacker=mech["id"], army=mech["id"], damage=0, effect=DISBANDING)
        for tag in (thing for thing in mech["inventory"] if thing.get("kind") == Kind.TAG):
            x, y = unpack_place(tag["post"])
            self._blows.post(disbanding(x=x, y=y, victim=tag["id"], leaves_nothing=True))

    def _write_off(self, record: bytes) -> dict[str, Any]:
        """A mech or a parcel that will never land. Returns it."""
        entity = self._core.describe_record(record)
        units = [thing for thing in entity["inventory"] if thing.get("kind") == Kind.UNIT]
        items = [thing for thing in entity["inventory"] if thing.get("kind") == Kind.ITEM]
        credits = sum(each.get("credits", 0) for each in (entity, *units, *items))
        self._api.write_off((entity["kind"] == Kind.MECH) + len(units), len(items), credits)
        return entity

    def _holding_rules(self) -> HoldingRules:
        if self._holdings is None:
            raise LookupError("the content has no holdings")
        return self._holdings

    def apply(self, zone: str, account: int, body: GreedBody) -> None:
        match body:
            case PlayerMessage():
                self._deliver(account, body)
            case Said() | SaidToWorld():
                self._chats.hear(body)
            case Announcement():
                self._moderation.announce(zone, body)
            case Blow():
                self._blows.apply(body)
            case HoldingDue():
                self._holding_rules().wake(body, is_deleted=account != 0)
            case _:
                assert_never(body)

    def _deliver(self, account: int, message: PlayerMessage) -> None:
        if not account:
            # The store sends back what was for an account that has been deleted.
            if message.parcel:
                self._write_off(message.parcel)
            return
        if (mech := self._entities.mech(account)) is None:
            if message.hops < MAX_HOPS:
                self._outbox.post(account, message)
            elif message.is_kept:
                raise ValueError("the message's player is nowhere to be found")
            return
        self._kills.apply(
            account, message.xp, message.unit, message.unit_xp, message.enemy, message.lost_unit
        )
        if message.notice:
            self._chats.deliver(mech, message.notice)
        self._social.on_message(mech, message)
        if message.holding:
            self._holding_rules().take_news(mech, message.holding, message.parcel)
        if message.mute:
            self._moderation.set_mute(mech, message.mute)
        if message.gift:
            self._moderation.give(mech, message.gift)
        if message.returned_item:
            self._blows.return_item(mech, message.returned_item)
        if message.logs_out:
            self._players.park_and_log_out(account)
