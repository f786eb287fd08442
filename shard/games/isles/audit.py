"""Checks that every stored match can be read, and that each player is in exactly one place."""

from collections import defaultdict

from shard.audit import Problem, check_locations, check_store
from shard.games.isles.content import Content
from shard.games.isles.records import MATCH_PREFIX, Post
from shard.games.isles.rooms import read_room
from store.checksums import MISMATCH, Corrupt
from store.world.commits import Message
from store.world.reader import WorldReader


def audit(inventory: WorldReader, content: Content) -> tuple[list[Problem], dict[str, int]]:
    found, problems, matches = find_guests(inventory, content)
    cards, aside = set(inventory.listing_ids()), {item.zone for item in inventory.quarantined()}
    for match in sorted(cards ^ matches):
        if match in matches:
            problems.append(Problem("unreadable", f"the match {match} is in no lobby"))
        elif (zone := MATCH_PREFIX + match) not in aside and not any(zone in each.text for each in problems):
            problems.append(Problem("unreadable", f"the match {match} is missing"))
    problems += [*check_locations(inventory.locations(), found, "guest"), *check_store(inventory)]
    return list(dict.fromkeys(problems)), {"matches": len(matches)}


def find_guests(
    inventory: WorldReader, content: Content
) -> tuple[dict[int, list[tuple[str, bool]]], list[Problem], set[str]]:
    """Where each account really is, what cannot be read, and the ids of the matches."""
    problems, matches, locations = [], set(), inventory.locations()
    found: defaultdict[int, list[tuple[str, bool]]] = defaultdict(list)
    for zone, saved, parts in inventory.zones():
        room, damage = read_room(content, zone, parts, saved.head)
        problems += [
            Problem("unreadable", f"{item.what} of zone {zone} cannot be read: {item.reason}")
            for item in damage
        ]
        if room.match is not None:
            matches.add(zone.removeprefix(MATCH_PREFIX))
        for account in room.guests:
            found[account].append((zone, False))
    offline = [(at.zone, Message(account, at.record), True) for account, at in locations.items() if at.record]
    for zone, message, is_offline in [*((*each, False) for each in inventory.messages()), *offline]:
        try:
            if isinstance(message.body, Corrupt):
                raise ValueError(MISMATCH)
            if message.newcomer or Post.decode(message.body).guest:
                found[message.account].append((zone, is_offline))
        except ValueError:
            problems.append(Problem("unreadable", f"a message to zone {zone} cannot be read"))
    return found, problems, matches
