"""Counts what a world holds, for people to look at.

A script stops every shard's commits while it runs, so whatever can be large is read a page at a time.
The pages are not of one moment.
"""

import json
from typing import Any, NamedTuple

from store.checksums import CARD, intact
from store.client.connections import BlockingConnection
from store.client.requests import Request, request

PAGE = 200
START = "0"
"""The cursor of the first page, and the one that the last page gives."""


class Incarnation(NamedTuple):
    id: str
    players: int
    is_draining: bool
    loads: dict[str, int]


class Census(NamedTuple):
    incarnations: dict[str, Incarnation]
    overdue: list[str]
    """Zones with no owner whose alarm has rung: at most a page of them."""
    ledger: dict[str, int]
    set_aside: int
    accounts: int
    guests: int
    """These two are of the whole world."""


class Zone(NamedTuple):
    owner: str | None
    journal_entries: int
    inbox_messages: int


def _read_incarnation(
    shard_id: bytes, players: bytes, draining: bytes, cordoned: bytes | None, loads: bytes
) -> Incarnation:
    return Incarnation(shard_id.decode(), int(players), draining == b"1" or bool(cordoned), json.loads(loads))


def take_census(game: str, now_s: int) -> Request[Census]:
    def convert(reply: list[Any]) -> Census:
        shards, overdue, ledger, *counts = reply
        return Census(
            {number.decode(): _read_incarnation(*fields) for number, *fields in shards},
            [zone.decode() for zone in overdue],
            {
                line.decode(errors="replace"): int(count)
                for line, count in zip(ledger[::2], ledger[1::2], strict=True)
                if count.isdigit()
            },
            *counts,
        )

    return request("census", convert, game=game, now_s=now_s, page=PAGE)


def read_zones(connection: BlockingConnection, game: str) -> dict[str, Zone]:
    """Every zone that has an owner, has mail, or wants an owner."""
    zones: dict[str, Zone] = {}
    # Called twice, or a zone that gains or loses its owner meanwhile could be in neither.
    for among in ("called", "owners", "called"):
        cursor = None
        while cursor != START:
            cursor, page = connection.call(_page_of_zones(game, among, cursor or START))
            zones |= page
    return zones


def _page_of_zones(game: str, among: str, cursor: str) -> Request[tuple[str, dict[str, Zone]]]:
    def convert(reply: list[Any]) -> tuple[str, dict[str, Zone]]:
        return reply[0].decode(), {
            zone.decode(): Zone(owner and owner.decode(), *lengths) for zone, owner, *lengths in reply[1]
        }

    return request("census_zones", convert, game=game, among=among, cursor=cursor, page=PAGE)


def page_of_cards(game: str, cursor: str) -> Request[tuple[str, list[bytes]]]:
    """The next cursor, and some cards."""
    return request(
        "census_cards",
        lambda reply: (reply[0].decode(), intact(reply[1][1::2], CARD)),
        game=game,
        cursor=cursor,
        page=PAGE,
    )
