"""The lobby: each match has a card in the store, and a player is sent theirs when one has changed."""

import contextlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from protocol import isles
from shard.containment import Activity, Failed, Guard
from shard.games.isles.records import MATCH_PREFIX, Post, StoredCard
from shard.games.isles.rooms import Room, members_of
from shard.games.isles.seating import card_of
from shard.tick_output import PostCommitRequest, TickOutput
from store.accounts.mailboxes import SendToPlayer
from store.errors import Refused
from store.world import listings
from store.world.commits import Changes, Message
from store.world.listings import ListingChange

LISTED_SHOWN = 30
# Of one account's finished matches. It forgets the older ones.
PAST_KEPT = 20
NUDGE = Post(type="nudge").encode()
FORGET = Post(type="forget").encode()


def post_card(room: Room, changes: Changes) -> int:
    """Returns how many lobbies it has changed."""
    match = room.match
    card, members = card_of(match.table) if match else None, members_of(match)
    if (card, members) == (room.card, room.members):
        return 0
    is_listed = bool(match and card and match.table.settings.listed and card.card.free_seats)
    changes.writes.append(
        ListingChange(
            room.zone.removeprefix(MATCH_PREFIX),
            card.encode() if card else None,
            sorted(members),
            sorted(room.members - members),
            is_listed=is_listed,
            is_finished=bool(match and match.table.state == "over"),
            idle_since_s=match.table.idle_since_s if match else 0,
        )
    )
    nudged = sorted(members | room.members)
    changes.writes += [SendToPlayer(account, NUDGE, False) for account in nudged]
    room.card, room.members = card, members
    return len(nudged)


def _read(stored: Sequence[bytes]) -> Iterator[StoredCard]:
    for data in stored:
        # It is derived, and the match's next change will replace it.
        with contextlib.suppress(ValueError):
            yield StoredCard.decode(data)


class Lobby:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._wanted: dict[int, None] = {}
        self._answers: deque[tuple[int, listings.Listings | Refused]] = deque()

    def refresh(self, account: int) -> None:
        self._wanted[account] = None

    def add_errands(self, step: TickOutput) -> None:
        step.requests += map(self._errand, self._wanted)
        self._wanted.clear()

    def take_answers(self) -> Iterator[tuple[int, listings.Listings]]:
        while self._answers:
            account, answer = self._answers.popleft()
            if not isinstance(answer, Refused):
                yield account, answer

    def lay_out(self, account: int, answer: listings.Listings, now_s: int, changes: Changes) -> isles.Lobby:
        own = list(_read(answer.own))
        live = [each for each in own if each.card.state != "over"]
        past = sorted((each for each in own if each.card.state == "over"), key=lambda each: -each.ended_s)
        changes.messages += [
            (MATCH_PREFIX + each.card.id, Message(account, FORGET)) for each in past[PAST_KEPT:]
        ]
        return isles.Lobby(
            mine=list(self._show(live + past[:PAST_KEPT], account, now_s)),
            listed=list(self._show(_read(answer.listed), account, now_s)),
        )

    def _show(self, stored: Iterable[StoredCard], account: int, now_s: int) -> Iterator[isles.Card]:
        for each in stored:
            with contextlib.suppress(Failed):
                activity = Activity("showing the card of match", each.card.id)
                yield self._guard.run(activity, partial(each.for_account, account, now_s))

    def _errand(self, account: int) -> PostCommitRequest:
        request = listings.read_listings(isles.NAME, account, LISTED_SHOWN)
        return PostCommitRequest(request, lambda answer: self._answers.append((account, answer)), retry=True)
