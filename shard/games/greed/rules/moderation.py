"""What operators do to players: mutes, announcements and gifts."""

import difflib
from collections.abc import Collection

from protocol.greed import MAX_CARRIED, MAX_CREDITS, Kind
from shard.games.greed.content.blueprints import Blueprint
from shard.games.greed.messages import Announcement, Gift, GiftReceipt, Mute
from shard.games.greed.rules.context import EntitySnapshot, RuleContext
from shard.games.greed.rules.things import name_of, thing_of
from shard.grid.zone_ids import index_of
from store.accounts.admin_actions import SaveReceipt, tell_of_mute


class _Unfit(Exception):
    """Why a gift cannot be given, in words for the operator."""


def set_mute(table: RuleContext, mech: EntitySnapshot, mute: Mute) -> None:
    progress = table.progress(mech)
    if mute.number <= progress.mute_number:
        return
    was_muted = progress.muted_until_s > table.unix_s
    progress.mute_number, progress.muted_until_s = mute.number, mute.until_s
    table.save(mech, progress)
    if was_muted or mute.until_s > table.unix_s:
        table.inform(mech.account, tell_of_mute(mute.until_s, table.unix_s))


def remind_of_mute(table: RuleContext, mech: EntitySnapshot) -> bool:
    """Returns whether the player is muted."""
    until_s = table.cached_progress(mech.account).muted_until_s
    if is_muted := until_s > table.unix_s:
        table.inform(mech.account, tell_of_mute(until_s, table.unix_s))
    return is_muted


def announce(table: RuleContext, zone: str, announcement: Announcement) -> None:
    for account in table.core.players_in(index_of(zone)):
        table.inform(account, announcement.text)


def give(table: RuleContext, mech: EntitySnapshot, gift: Gift) -> None:
    """All of it or nothing, in the commit that also holds its receipt."""
    try:
        designs = _designs_of(table, gift)
        _check_room(table, mech, len(designs), gift.credits)
    except _Unfit as reason:
        receipt = GiftReceipt(refusal=str(reason))
    else:
        made = table.dealings.grant(mech.id, designs, gift.credits)
        names = dict.fromkeys(name_of(table.content, thing_of(each)) for each in made)
        words = [name if gift.count == 1 else f"{name} x{gift.count}" for name in names]
        receipt = GiftReceipt(given=", ".join(words + [f"{gift.credits} credits"] * bool(gift.credits)))
        table.inform(mech.account, f"An operator has given you {receipt.given}.")
    table.changes.writes.append(SaveReceipt(gift.receipt, receipt.model_dump_json().encode()))


def _designs_of(table: RuleContext, gift: Gift) -> list[Blueprint]:
    content, designs = table.content, list[Blueprint]()
    if gift.item is not None:
        designs.append((0, {"kind": Kind.ITEM, "item": _key_in(content.items, "item", gift.item)}))
    if gift.base is not None:
        base = _key_in(content.bases, "base", gift.base)
        turret = None if gift.turret is None else _key_in(content.turrets, "turret", gift.turret)
        if gift.level > content.rules.max_level:
            raise _Unfit(f"the highest level is {content.rules.max_level}")
        designs.append((0, {"kind": Kind.UNIT, "base": base, "turret": turret, "level": gift.level}))
    return designs * gift.count


def _key_in(keys: Collection[str], noun: str, key: str) -> str:
    if key in keys:
        return key
    close = difflib.get_close_matches(key, keys, n=1)
    hint = f"did you mean {close[0]}?" if close else f"the {noun}s are {', '.join(keys)}"
    raise _Unfit(f"there is no {noun} {key!r}; {hint}")


def _check_room(table: RuleContext, mech: EntitySnapshot, things: int, credits: int) -> None:
    if things > (room := max(0, MAX_CARRIED - len(table.dealings.goods(mech.id)))):
        raise _Unfit(f"a mech carries at most {MAX_CARRIED} things, and this one has room for {room} more")
    if credits > (room := max(0, MAX_CREDITS - mech.credits)):
        raise _Unfit(
            f"a purse holds at most {MAX_CREDITS:,} credits, and this one has room for {room:,} more"
        )
