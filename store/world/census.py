"""Counts what a world holds, for people to look at.

A script stops every shard's commits while it runs, so whatever can be large is read a page at a time.
The pages are not of one moment.
"""

import json
from typing import Any, NamedTuple

from store import keys
from store.client.connections import BlockingConnection
from store.client.requests import Request, request

START = "0"
"""The cursor of the first page, and the one that the last page gives."""


class Incarnation(NamedTuple):
    id: str
    players: int
    is_draining: bool
    weights: dict[str, int]


class Census(NamedTuple):
    incarnations: dict[str, Incarnation]
    overdue: list[str]
    """Zones with no owner whose alarm is due: at most a page of them."""
    ledger: dict[str, int]
    content: str | None
    """Its hash, if the game has any."""
    quarantined: int
    accounts: int
    guests: int
    """These two are of the whole world."""


class Zone(NamedTuple):
    owner: str | None
    journals: dict[bytes, int]
    """The length of each journal that it needs. Zones share them."""
    inbox_messages: int


def take_census(game: str, now_s: int) -> Request[Census]:
    def convert(reply: list[Any]) -> Census:
        shards, overdue, ledger, content, *counts = reply
        return Census(
            {
                number.decode(): Incarnation(
                    id_.decode(), int(players), bool(is_draining), json.loads(weights)
                )
                for number, id_, players, is_draining, weights in shards
            },
            [zone.decode() for zone in overdue],
            {
                line.decode(errors="replace"): int(count)
                for line, count in zip(ledger[::2], ledger[1::2], strict=True)
                if count.isdigit()
            },
            content and content.decode(errors="replace"),
            *counts,
        )

    return request("census", convert, game=game, now_s=now_s)


def read_zones(connection: BlockingConnection, game: str) -> dict[str, Zone]:
    """Every zone that has an owner, has messages, or wants an owner."""
    zones: dict[str, Zone] = {}
    # The pending ones twice, or a zone that gains or loses its owner meanwhile could be in neither.
    for key in (keys.PENDING_ZONES, "owners", keys.PENDING_ZONES):
        cursor = None
        while cursor != START:
            cursor, page = connection.call(_page_of_zones(game, key, cursor or START))
            zones |= page
    return zones


def _page_of_zones(game: str, key: str, cursor: str) -> Request[tuple[str, dict[str, Zone]]]:
    def convert(reply: list[Any]) -> tuple[str, dict[str, Zone]]:
        return reply[0].decode(), {
            zone.decode(): Zone(owner and owner.decode(), dict(journals), messages)
            for zone, owner, journals, messages in reply[1]
        }

    return request("scan_zones", convert, game=game, key=key, cursor=cursor)
