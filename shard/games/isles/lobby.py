"""The lobby: each match has a card in the store, and a player is sent theirs when one has changed."""

import contextlib
from collections import deque
from collections.abc import Iterator, Sequence

from protocol import isles
from shard.game import Errand, Step
from shard.games.isles.records import MATCH_PREFIX, Post, StoredCard
from shard.games.isles.rooms import Room, members_of
from shard.games.isles.seating import card_of
from store import cards
from store.commits import CardChange, Changes
from store.errors import Refused

LISTED_SHOWN = 30
NUDGE = Post(type="nudge").encode()


def post_card(room: Room, changes: Changes) -> None:
    match = room.match
    card, members = card_of(match.table) if match else None, members_of(match)
    if (card, members) == (room.card, room.members):
        return
    is_listed = bool(match and card and match.table.settings.listed and card.card.free_seats)
    changes.cards.append(
        CardChange(
            room.zone.removeprefix(MATCH_PREFIX),
            card.encode() if card else None,
            sorted(members),
            sorted(room.members - members),
            is_listed=is_listed,
            is_finished=bool(match and match.table.state == "over"),
            idle_since_s=match.table.idle_since_s if match else 0,
        )
    )
    changes.letters += [(account, NUDGE, False) for account in sorted(members | room.members)]
    room.card, room.members = card, members


def _read(stored: Sequence[bytes], account: int, now_s: int) -> Iterator[isles.Card]:
    for data in stored:
        # It is derived, and the match's next change will replace it.
        with contextlib.suppress(ValueError):
            yield StoredCard.decode(data).for_account(account, now_s)


class Lobby:
    def __init__(self) -> None:
        self._wanted: dict[int, None] = {}
        self._answers: deque[tuple[int, cards.Cards | Refused]] = deque()

    def refresh(self, account: int) -> None:
        self._wanted[account] = None

    def add_errands(self, step: Step) -> None:
        step.errands += map(self._errand, self._wanted)
        self._wanted.clear()

    def take_answers(self, now_s: int) -> Iterator[tuple[int, isles.Lobby]]:
        while self._answers:
            account, answer = self._answers.popleft()
            if not isinstance(answer, Refused):
                mine, listed = (list(_read(each, account, now_s)) for each in answer)
                yield account, isles.Lobby(mine=mine, listed=listed)

    def _errand(self, account: int) -> Errand:
        request = cards.read_cards(isles.NAME, account, LISTED_SHOWN)
        return Errand(request, lambda answer: self._answers.append((account, answer)), repeat=True)
