"""Isles' part of `tessera repair`: zones that cannot be read, then lost matches, then missing guests."""

import contextlib
from collections.abc import Iterator

from protocol.isles import NAME
from shard.fixes import Fix, RepairContext, body_of, correct_location
from shard.games.isles.audit import find_guests
from shard.games.isles.content import Content
from shard.games.isles.lobby import post_card
from shard.games.isles.records import CHAT, FORMAT, MATCH_PREFIX, TABLE, WORLD, Post
from shard.games.isles.rooms import Room, read_room
from store.world.commits import Changes, Checkpoint, Message
from store.world.journals import Parts
from store.world.listings import ListingChange
from store.world.quarantine import Unquarantine
from store.world.reader import WorldReader


def repair(case: RepairContext, content: Content) -> list[Fix]:
    inventory = WorldReader(case.copy.client, NAME)
    steps = (_rewrite_zones, _bring_back_matches, _put_back_messages, _find_guests, _mend_cards)
    return next(filter(None, (list(step(case, inventory, content)) for step in steps)), [])


def _read(inventory: WorldReader, content: Content, zone: str) -> Room:
    saved, parts = inventory.zone(zone)
    return read_room(content, zone, parts, saved.head)[0]


def _rewrite_zones(case: RepairContext, inventory: WorldReader, content: Content) -> Iterator[Fix]:
    for zone, saved, parts in inventory.zones():
        room, damage = read_room(content, zone, parts, saved.head)
        if damage:
            changes = Changes(quarantined=damage)
            changes.zones[zone].checkpoint = Checkpoint(FORMAT, room.encode_unsaved())
            yield Fix(f"saved zone {zone} again, from what can be read of it", changes)


def _bring_back_matches(case: RepairContext, inventory: WorldReader, content: Content) -> Iterator[Fix]:
    items = [each for each in inventory.quarantined_as_stored() if each[1].kind == "zone"]
    carded = (MATCH_PREFIX + card for card in inventory.listing_ids())
    for zone in sorted({*(item.zone for _, item in items), *carded}):
        cleared = [stored for stored, item in items if item.zone == zone]
        if _read(inventory, content, zone).match is not None or not zone.startswith(MATCH_PREFIX):
            if cleared:
                yield Fix(
                    f"cleared part of zone {zone}, as no match is missing",
                    Changes(writes=[*map(Unquarantine, cleared)]),
                )
            continue
        if case.put_back.intersection(cleared):
            continue
        sources: list[tuple[str, Parts]] = [
            ("what was set aside", item.corrected_zone()[0])
            for _, item in reversed(items)
            if item.zone == zone
        ]
        if case.backup is not None:
            with contextlib.suppress(ValueError):
                sources.append(("the backup", WorldReader(case.backup.client, NAME).zone(zone)[1]))
        for source, found in sources:
            if changes := _restore(content, zone, found):
                changes.writes += map(Unquarantine, cleared)
                yield Fix(f"brought back {zone} from {source}", changes)
                break


def _restore(content: Content, zone: str, parts: Parts) -> Changes | None:
    room, _ = read_room(content, zone, {part: parts.get(part) for part in (TABLE, CHAT, WORLD)})
    if room.match is None:
        return None
    changes = Changes()
    room.unsaved, room.card = {TABLE, CHAT, WORLD}, None
    changes.zones[zone].checkpoint = Checkpoint(FORMAT, room.encode_unsaved())
    changes.zones[zone].alarm_s = room.match.table.deadline_s
    post_card(room, changes)
    return changes


def _put_back_messages(case: RepairContext, inventory: WorldReader, content: Content) -> Iterator[Fix]:
    for stored, item in inventory.quarantined_as_stored():
        if (body := body_of(item)) is None or stored in case.put_back:
            continue
        with contextlib.suppress(ValueError):
            changes = Changes(writes=[Unquarantine(stored)])
            # A guest is only a way to a seat, and `_find_guests` gives them a new one.
            if body and Post.decode(body).guest is None:
                changes.messages.append((item.zone, Message(item.account, body)))
            yield Fix(f"put back {item.describe()}", changes)


def _find_guests(case: RepairContext, inventory: WorldReader, content: Content) -> Iterator[Fix]:
    locations, found = inventory.locations(), find_guests(inventory, content)[0]
    for account in sorted({*locations, *found}):
        places, listed = found.get(account, []), locations.get(account)
        if not places:
            yield Fix(
                f"account {account} enters the lobby anew, and keeps its seats",
                Changes(locations={account: None}),
            )
        elif len(places) == 1 and (listed is None or listed.zone != places[0][0]):
            yield correct_location(case, NAME, account, places[0][0])


def _mend_cards(case: RepairContext, inventory: WorldReader, content: Content) -> Iterator[Fix]:
    matches, cards = find_guests(inventory, content)[2], set(inventory.listing_ids())
    for card in sorted(matches - cards):
        room = _read(inventory, content, MATCH_PREFIX + card)
        # Naming the zone has the fix dropped if the match changes meanwhile.
        room.card, changes = None, Changes()
        changes.zones[room.zone].release = True
        post_card(room, changes)
        yield Fix(f"put the match {card} back in the lobby", changes)
    for card in sorted(cards - matches) if case.write_off else ():
        changes = Changes(writes=[ListingChange(card, None, [], [], is_listed=False, is_finished=False)])
        yield Fix(f"took the lost match {card} out of the lobby", changes)
