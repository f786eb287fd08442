"""Checks that every stored match can be read, and that each player is in exactly one place."""

from collections import defaultdict

from shard.plugins.audit import Problem, check_locations, check_store
from shard.rooms.game import AnyRoomGame
from shard.rooms.records import MATCH_PREFIX, message_type
from shard.rooms.room import read_room
from store.checksums import MISMATCH, Corrupt
from store.world.commits import Message
from store.world.reader import WorldReader


def audit(reader: WorldReader, game: AnyRoomGame) -> tuple[list[Problem], dict[str, int]]:
    found, problems, matches = find_members(reader, game)
    listed, quarantined = set(reader.listing_ids()), {item.zone for item in reader.quarantined()}
    for match in sorted(listed ^ matches):
        zone = MATCH_PREFIX + match
        if match in matches:
            problems.append(Problem("unreadable", f"the match {match} is in no lobby"))
        elif zone not in quarantined and not any(zone in each.text for each in problems):
            problems.append(Problem("unreadable", f"the match {match} is missing"))
    problems += [*check_locations(reader.locations(), found, "member"), *check_store(reader)]
    return list(dict.fromkeys(problems)), {"matches": len(matches)}


def find_members(
    reader: WorldReader, game: AnyRoomGame
) -> tuple[dict[int, list[tuple[str, bool]]], list[Problem], set[str]]:
    """Where each account really is, what cannot be read, and the ids of the matches."""
    problems, matches, locations = [], set(), reader.locations()
    found: defaultdict[int, list[tuple[str, bool]]] = defaultdict(list)
    for zone, saved, parts in reader.zones():
        room, damage = read_room(game, zone, parts, saved.head)
        problems += [
            Problem("unreadable", f"{item.what} of zone {zone} cannot be read: {item.reason}")
            for item in damage
        ]
        if room.match is not None:
            matches.add(zone.removeprefix(MATCH_PREFIX))
        for account in room.members:
            found[account].append((zone, False))
    offline = [(at.zone, Message(account, at.record), True) for account, at in locations.items() if at.record]
    for zone, message, is_offline in [*((*each, False) for each in reader.messages()), *offline]:
        try:
            if isinstance(message.body, Corrupt):
                raise ValueError(MISMATCH)
            if message.newcomer or message_type(game.options).decode(message.body).member:
                found[message.account].append((zone, is_offline))
        except ValueError:
            problems.append(Problem("unreadable", f"a message to zone {zone} cannot be read"))
    return found, problems, matches
