"""Isles' part of `tessera repair`: zones that cannot be read, then lost matches, then missing guests."""

import contextlib
from collections.abc import Iterator

from protocol.isles import NAME
from shard.fixes import Case, Fix, body_of
from shard.games.isles.audit import find_guests
from shard.games.isles.content import Content
from shard.games.isles.lobby import post_card
from shard.games.isles.records import CHAT, FORMAT, MATCH_PREFIX, TABLE, WORLD, Post
from shard.games.isles.rooms import Room, read_room
from store.commits import CardChange, Changes, Checkpoint, Location, Message
from store.inventory import Inventory
from store.journals import Parts


def repair(case: Case, content: Content) -> list[Fix]:
    inventory = Inventory(case.copy.client, NAME)
    steps = (_rewrite_zones, _bring_back_matches, _put_back_messages, _find_guests, _drop_cards)
    return next(filter(None, (list(step(case, inventory, content)) for step in steps)), [])


def _read(inventory: Inventory, content: Content, zone: str) -> Room:
    saved, parts = inventory.zone(zone)
    return read_room(content, zone, parts, saved.head)[0]


def _rewrite_zones(case: Case, inventory: Inventory, content: Content) -> Iterator[Fix]:
    for zone, saved, parts in inventory.zones():
        room, damage = read_room(content, zone, parts, saved.head)
        if damage:
            changes = Changes(set_aside=damage)
            changes.zones[zone].checkpoint = Checkpoint(FORMAT, room.encode_unsaved())
            yield Fix(f"saved zone {zone} again, from what can be read of it", changes)


def _bring_back_matches(case: Case, inventory: Inventory, content: Content) -> Iterator[Fix]:
    items = [each for each in inventory.set_aside_as_stored() if each[1].kind == "zone"]
    for zone, latest in {item.zone: item for _, item in items}.items():
        cleared = [stored for stored, item in items if item.zone == zone]
        parts, room = latest.corrected_zone()[0], _read(inventory, content, zone)
        if room.match is not None or not zone.startswith(MATCH_PREFIX):
            yield Fix(f"cleared {latest.describe()}, as no match is missing", Changes(cleared=cleared))
            continue
        sources: dict[str, Parts] = {} if zone.encode() in case.put_back else {"what was set aside": parts}
        if case.backup is not None:
            with contextlib.suppress(ValueError):
                sources["the backup"] = Inventory(case.backup.client, NAME).zone(zone)[1]
        for source, found in sources.items():
            if changes := _restore(content, zone, found):
                changes.cleared = cleared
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


def _put_back_messages(case: Case, inventory: Inventory, content: Content) -> Iterator[Fix]:
    for stored, item in inventory.set_aside_as_stored():
        if (body := body_of(item)) is None or body in case.put_back:
            continue
        with contextlib.suppress(ValueError):
            changes = Changes(cleared=[stored])
            # A guest is only a way to a seat, and `_find_guests` gives them a new one.
            if body and Post.decode(body).guest is None:
                changes.messages.append((item.zone, Message(item.account, body)))
                case.put_back.add(body)
            yield Fix(f"put back {item.describe()}", changes)


def _find_guests(case: Case, inventory: Inventory, content: Content) -> Iterator[Fix]:
    locations, found = inventory.locations(), find_guests(inventory, content)[0]
    for account in sorted({*locations, *found}):
        places, listed = found.get(account, []), locations.get(account)
        if not places:
            yield Fix(
                f"account {account} enters the lobby anew, and keeps its seats", Changes(erased=[account])
            )
        elif len(places) == 1 and (listed is None or listed.zone != places[0][0]):
            changes = Changes(locations={account: Location(places[0][0])})
            yield Fix(f"listed account {account} in zone {places[0][0]}, where it is", changes)


def _drop_cards(case: Case, inventory: Inventory, content: Content) -> Iterator[Fix]:
    for card in inventory.card_ids() if case.may_settle else ():
        if _read(inventory, content, MATCH_PREFIX + card).match is None:
            changes = Changes(cards=[CardChange(card, None, [], [], is_listed=False, is_finished=False)])
            yield Fix(f"took the lost match {card} out of the lobby", changes)
