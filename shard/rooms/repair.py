"""Repairs a room game: zones that cannot be read, then lost matches, then missing members."""

import contextlib
from collections.abc import Iterator

from shard.plugins.fixes import Fix, RepairContext, body_of, correct_location
from shard.rooms.audit import find_members
from shard.rooms.game import AnyRoomGame
from shard.rooms.listings import save_listing
from shard.rooms.records import HEAD, MATCH_PREFIX, message_type
from shard.rooms.room import Room, read_room
from store.world.commits import Changes, Checkpoint, Message
from store.world.listings import ListingChange
from store.world.parts import Parts
from store.world.quarantine import Unquarantine
from store.world.reader import WorldReader


def repair(context: RepairContext, game: AnyRoomGame) -> list[Fix]:
    reader = WorldReader(context.copy.client, game.name)
    steps = (_rewrite_zones, _restore_matches, _restore_messages, _restore_members, _repair_listings)
    return next(filter(None, (list(step(context, reader, game)) for step in steps)), [])


def _read(reader: WorldReader, game: AnyRoomGame, zone: str) -> Room:
    saved, parts = reader.zone(zone)
    return read_room(game, zone, parts, saved.head)[0]


def _rewrite_zones(context: RepairContext, reader: WorldReader, game: AnyRoomGame) -> Iterator[Fix]:
    for zone, saved, parts in reader.zones():
        room, damage = read_room(game, zone, parts, saved.head)
        if damage:
            changes = Changes(quarantined=damage)
            changes.zones[zone].checkpoint = Checkpoint(HEAD, room.encode_dirty())
            yield Fix(f"saved zone {zone} again, from what can be read of it", changes)


def _restore_matches(context: RepairContext, reader: WorldReader, game: AnyRoomGame) -> Iterator[Fix]:
    items = [each for each in reader.quarantined_as_stored() if each[1].kind == "zone"]
    listed = (MATCH_PREFIX + match_id for match_id in reader.listing_ids())
    for zone in sorted({*(item.zone for _, item in items), *listed}):
        cleared = [stored for stored, item in items if item.zone == zone]
        if _read(reader, game, zone).match is not None or not zone.startswith(MATCH_PREFIX):
            if cleared:
                clearing = Changes(writes=[*map(Unquarantine, cleared)])
                yield Fix(f"cleared part of zone {zone}, as no match is missing", clearing)
            continue
        if context.put_back.intersection(cleared):
            continue
        sources: list[tuple[str, Parts]] = [
            ("what was quarantined", item.corrected_zone()[0])
            for _, item in reversed(items)
            if item.zone == zone
        ]
        if context.backup is not None:
            with contextlib.suppress(ValueError):
                sources.append(("the backup", WorldReader(context.backup.client, game.name).zone(zone)[1]))
        for source, found in sources:
            if changes := _restore(game, zone, found):
                changes.writes += map(Unquarantine, cleared)
                yield Fix(f"brought back {zone} from {source}", changes)
                break


def _restore(game: AnyRoomGame, zone: str, parts: Parts) -> Changes | None:
    room, _ = read_room(game, zone, {part: parts.get(part) for part in game.parts})
    if room.match is None:
        return None
    changes = Changes()
    room.dirty, room.listing = set(game.parts), None
    changes.zones[zone].checkpoint = Checkpoint(HEAD, room.encode_dirty())
    changes.zones[zone].alarm_s = room.match.timer(0).at_s
    save_listing(room, changes)
    return changes


def _restore_messages(context: RepairContext, reader: WorldReader, game: AnyRoomGame) -> Iterator[Fix]:
    for stored, item in reader.quarantined_as_stored():
        if (body := body_of(item)) is None or stored in context.put_back:
            continue
        with contextlib.suppress(ValueError):
            changes = Changes(writes=[Unquarantine(stored)])
            # A member is only a way into a match, and `_restore_members` gives them a new one.
            if body and message_type(game.options).decode(body).member is None:
                changes.messages.append((item.zone, Message(item.account, body)))
            yield Fix(f"put back {item.describe()}", changes)


def _restore_members(context: RepairContext, reader: WorldReader, game: AnyRoomGame) -> Iterator[Fix]:
    locations, found = reader.locations(), find_members(reader, game)[0]
    for account in sorted({*locations, *found}):
        places, listed = found.get(account, []), locations.get(account)
        if not places:
            changes = Changes(locations={account: None})
            yield Fix(f"account {account} enters the lobby anew, and keeps its matches", changes)
        elif len(places) == 1 and (listed is None or listed.zone != places[0][0]):
            yield correct_location(context, game.name, account, places[0][0])


def _repair_listings(context: RepairContext, reader: WorldReader, game: AnyRoomGame) -> Iterator[Fix]:
    matches, listed = find_members(reader, game)[2], set(reader.listing_ids())
    for match_id in sorted(matches - listed):
        room = _read(reader, game, MATCH_PREFIX + match_id)
        # Naming the zone has the fix dropped if the match changes meanwhile.
        room.listing, changes = None, Changes()
        changes.zones[room.zone].release = True
        save_listing(room, changes)
        yield Fix(f"put the match {match_id} back in the lobby", changes)
    for match_id in sorted(listed - matches) if context.write_off else ():
        changes = Changes(writes=[ListingChange(match_id, None, [], [], is_listed=False, is_finished=False)])
        yield Fix(f"took the lost match {match_id} out of the lobby", changes)
