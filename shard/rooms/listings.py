"""Each match has a listing in the store, and a member is sent their lobby when one of theirs has changed."""

import contextlib
from collections.abc import Iterable, Iterator
from functools import partial

from protocol.rooms import FromServer
from shard.containment import Activity, Failed, Guard
from shard.rooms.game import AnyRoomGame, Summary
from shard.rooms.limits import MAX_FINISHED, MAX_LISTED
from shard.rooms.records import MATCH_PREFIX, Member, RoomMessage
from shard.rooms.room import Room
from shard.tick_output import PostCommitRequest, TickOutput
from store.accounts.mailboxes import SendToPlayer
from store.errors import Refused
from store.world.commits import Changes, Message
from store.world.listings import ListingChange, Listings, read_listings

NUDGE = RoomMessage(type="nudge").encode()
FORGET = RoomMessage(type="forget").encode()


def save_listing(room: Room, changes: Changes) -> int:
    """Returns how many accounts' lobbies it has changed."""
    listing = room.match.listing() if room.match else None
    accounts = set(listing.accounts if listing else ())
    if (listing, accounts) == (room.listing, room.listed_for):
        return 0
    changes.writes.append(
        ListingChange(
            room.zone.removeprefix(MATCH_PREFIX),
            listing.summary.encode() if listing else None,
            sorted(accounts),
            sorted(room.listed_for - accounts),
            is_listed=bool(listing and listing.is_public),
            is_finished=bool(listing and listing.summary.finished_s is not None),
            idle_since_s=listing.idle_since_s if listing else 0,
        )
    )
    nudged = sorted(accounts | room.listed_for)
    changes.writes += [SendToPlayer(account, NUDGE, False) for account in nudged]
    room.listing, room.listed_for = listing, accounts
    return len(nudged)


class Lobbies:
    def __init__(self, game: AnyRoomGame, guard: Guard) -> None:
        self._game = game
        self._guard = guard
        self._stale: dict[int, None] = {}
        self._replies: list[tuple[int, Listings | Refused]] = []

    def refresh(self, account: int) -> None:
        self._stale[account] = None

    def request_reads(self, output: TickOutput) -> None:
        output.requests += map(self._read, self._stale)
        self._stale.clear()

    def _read(self, account: int) -> PostCommitRequest:
        request = read_listings(self._game.name, account, MAX_LISTED)
        return PostCommitRequest(request, lambda reply: self._replies.append((account, reply)), retry=True)

    def take_replies(self) -> list[tuple[int, Listings | Refused]]:
        replies, self._replies = self._replies, []
        return replies

    def view(self, member: Member, listings: Listings, now_s: int, changes: Changes) -> FromServer:
        """It also brings the member's own matches up to date, and forgets the oldest finished ones."""
        account, own = member.account, list(self._decode(listings.own))
        live = [each for each in own if each.finished_s is None]
        past = sorted(
            (each for each in own if each.finished_s is not None), key=lambda each: -(each.finished_s or 0)
        )
        changes.messages += [
            (MATCH_PREFIX + each.match_id, Message(account, FORGET)) for each in past[MAX_FINISHED:]
        ]
        member.matches = [each.match_id for each in live]
        member.hosted = [each.match_id for each in live if each.is_hosted_by(member)]
        return self._game.view_lobby(
            list(self._views(live + past[:MAX_FINISHED], account, now_s)),
            list(self._views(self._decode(listings.listed), account, now_s)),
        )

    def _decode(self, stored: Iterable[bytes]) -> Iterator[Summary]:
        for data in stored:
            # It is derived, and the match's next change will replace it.
            with contextlib.suppress(ValueError):
                yield self._game.summary.decode(data)

    def _views(self, summaries: Iterable[Summary], account: int, now_s: int) -> Iterator[FromServer]:
        for each in summaries:
            with contextlib.suppress(Failed):
                activity = Activity("showing the listing of match", each.match_id)
                yield self._guard.run(activity, partial(each.view, account, now_s))
