"""What operators do to players: mutes, announcements and gifts."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass

from core_ext.greed.core import GreedCore
from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Kind, Outcome
from protocol.greed.limits import MAX_CARRIED, MAX_CREDITS
from shard.games.greed.content import Content
from shard.games.greed.content.blueprints import Blueprint
from shard.games.greed.messages import Announcement, Gift, GiftReceipt, Mute
from shard.games.greed.rules.services import Clock, Outbox, ProgressStore, Refusal
from shard.games.greed.rules.things import describe_gifts
from shard.grid.zone_ids import index_of
from shard.tick_output import TickOutput
from store.accounts.admin_actions import SaveReceipt, tell_of_mute


class _GiftRefused(Exception):
    """Why a gift cannot be given, in words for the operator."""


@dataclass
class Moderation:
    _core: GreedCore
    _api: ScriptApi
    _output: TickOutput
    _content: Content
    _progress: ProgressStore
    _outbox: Outbox
    _clock: Clock

    def set_mute(self, mech: EntityInfo, mute: Mute) -> None:
        progress = self._progress.load(mech)
        if mute.number <= progress.mute_number:
            return
        was_muted = progress.muted_until_s > self._clock.unix_s
        progress.mute_number, progress.muted_until_s = mute.number, mute.until_s
        self._progress.save(mech, progress)
        if was_muted or mute.until_s > self._clock.unix_s:
            self._outbox.inform(mech.account, tell_of_mute(mute.until_s, self._clock.unix_s))

    def refuse_if_muted(self, mech: EntityInfo) -> None:
        until_s = self._progress.cached(mech.account).muted_until_s
        if until_s > self._clock.unix_s:
            self._outbox.inform(mech.account, tell_of_mute(until_s, self._clock.unix_s))
            raise Refusal(Outcome.MUTED)

    def announce(self, zone: str, announcement: Announcement) -> None:
        for account in self._core.players_in(index_of(zone)):
            self._outbox.inform(account, announcement.text)

    def give(self, mech: EntityInfo, gift: Gift) -> None:
        """All of it or nothing, in the commit that also holds its receipt."""
        try:
            blueprints = self._blueprints_of(gift)
            self._check_room(mech, len(blueprints), gift.credits)
        except _GiftRefused as reason:
            receipt = GiftReceipt(refusal=str(reason))
        else:
            made = self._api.grant(mech.id, blueprints, gift.credits)
            receipt = GiftReceipt(given=", ".join(describe_gifts(self._content, made, gift.credits)))
            self._outbox.inform(mech.account, f"An operator has given you {receipt.given}.")
        self._output.changes.writes.append(SaveReceipt(gift.receipt, receipt.model_dump_json().encode()))

    def _blueprints_of(self, gift: Gift) -> list[Blueprint]:
        content, blueprints = self._content, list[Blueprint]()
        if gift.item is not None:
            blueprints.append((0, {"kind": Kind.ITEM, "item": _key_in(content.items, "item", gift.item)}))
        if gift.base is not None:
            base = _key_in(content.bases, "base", gift.base)
            turret = None if gift.turret is None else _key_in(content.turrets, "turret", gift.turret)
            if gift.level > content.rules.max_level:
                raise _GiftRefused(f"the highest level is {content.rules.max_level}")
            blueprints.append((0, {"kind": Kind.UNIT, "base": base, "turret": turret, "level": gift.level}))
        return blueprints * gift.count

    def _check_room(self, mech: EntityInfo, things: int, credits: int) -> None:
        if things > (room := max(0, MAX_CARRIED - len(self._api.goods(mech.id)))):
            raise _GiftRefused(
                f"a mech carries at most {MAX_CARRIED} things, and this one has room for {room} more"
            )
        if credits > (room := max(0, MAX_CREDITS - mech.credits)):
            raise _GiftRefused(
                f"a purse holds at most {MAX_CREDITS:,} credits, and this one has room for {room:,} more"
            )


def _key_in(keys: Collection[str], noun: str, key: str) -> str:
    if key in keys:
        return key
    close = difflib.get_close_matches(key, keys, n=1)
    hint = f"did you mean {close[0]}?" if close else f"the {noun}s are {', '.join(keys)}"
    raise _GiftRefused(f"there is no {noun} {key!r}; {hint}")
