"""Isles of Drought as a room game."""

from collections.abc import Mapping
from functools import partial
from typing import Any, get_args

from protocol import isles
from shard.games.isles.content import Content, catalog_of
from shard.games.isles.limits import DEFAULT_RATE, RATES
from shard.games.isles.match import IslesMatch
from shard.games.isles.records import CHAT, STATUS, WORLD, ChatLog, MatchStatus, Slot, StoredCard
from shard.games.isles.rules import World
from shard.games.isles.validation import check_may_join, check_text
from shard.rooms.game import Create, Join, Part, Refusal, RoomGame
from shard.rooms.records import Member


class Isles(RoomGame[IslesMatch, isles.Request, isles.Host]):
    name = isles.NAME
    options = isles.Host
    summary = StoredCard
    rates = {each.model_fields["do"].default: DEFAULT_RATE for each in get_args(isles.Request)} | RATES

    def __init__(self, content: Content) -> None:
        self._content = content
        self.catalog = isles.encode(catalog_of(content))
        self.parts = {
            STATUS: Part("status", MatchStatus.decode, objects=lambda status: (status, *status.slots)),
            CHAT: Part("chat", ChatLog.decode, is_essential=False, objects=lambda chat: (chat,)),
            WORLD: Part("world", partial(World.decode, content=content)),
        }

    def create(self, match_id: str, options: isles.Host, seed: bytes, host: Member, now_s: int) -> IslesMatch:
        slots = [Slot() for _ in range(options.settings.seats)]
        slots[0] = Slot(account=host.account, name=host.name, race=options.race)
        status = MatchStatus(
            id=match_id,
            title=options.title,
            settings=options.settings,
            seed=seed,
            chairs=slots,
            turn_s=options.settings.turn_s,
            idle_since_s=now_s,
        )
        return IslesMatch(self._content, status, ChatLog(), None)

    def load(self, parts: Mapping[int, Any]) -> IslesMatch:
        return IslesMatch(self._content, parts[STATUS], parts[CHAT] or ChatLog(), parts[WORLD])

    def decode_request(self, payload: bytes) -> isles.Request:
        return isles.decode_request(payload)

    def handle(
        self, member: Member, match: IslesMatch | None, request: isles.Request, now_s: int
    ) -> Create | Join | None:
        if isinstance(request, isles.Open):
            return Join(request.match)
        if isinstance(request, isles.Host):
            check_text(request.title)
            check_may_join(self._content, member, request.race)
            is_muted = member.muted_until_s > now_s
            return Create(
                request.model_copy(update={"title": f"{member.name}'s match"}) if is_muted else request
            )
        if match is None:
            raise Refusal("Open a match first.")
        match.handle(member, request, now_s)
        return None

    def view_lobby(self, own: list[isles.Card], public: list[isles.Card]) -> isles.Lobby:
        return isles.Lobby(mine=own, listed=public)
