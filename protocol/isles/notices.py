"""The notices around the board. SNAPSHOT and VIEW frames hold only NOTICE and RESULT operations."""

from typing import Literal, get_args

import msgpack

from protocol.isles.basics import Settings
from protocol.isles.board import Board, Plan
from protocol.open_enums import FROM_SERVER
from protocol.rooms import FromServer, Hall, Info, Refusal


class Seat(FromServer):
    name: str | None
    """None while it is free."""
    race: str | None
    is_computer: bool
    has_stand_in: bool
    is_ready: bool
    is_out: bool
    vote_s: int | None


State = Literal["waiting", "playing", "over"]


class Match(FromServer):
    """Sent with a snapshot in a match, before all else, and on any change."""

    type: Literal["match"] = "match"
    id: str
    title: str
    state: State
    settings: Settings
    seats: list[Seat]
    """Seat 0 is the host's."""
    seat: int | None
    turn: int
    turn_s: int
    next_turn_s: int
    seconds_left: int


class Line(FromServer):
    name: str
    text: str


class Chat(FromServer):
    """With a snapshot, all the lines that the match keeps. Later, only new ones."""

    type: Literal["chat"] = "chat"
    lines: list[Line]


class Card(FromServer):
    id: str
    title: str
    state: State
    names: list[str]
    free_seats: int
    turn: int
    turn_s: int
    seconds_left: int
    waiting_for: list[str]
    is_your_turn: bool
    result: Literal["won", "lost", "draw"] | None


class Lobby(FromServer):
    """Sent soon after a snapshot, and when one of your matches moves on, wherever you are."""

    type: Literal["lobby"] = "lobby"
    mine: list[Card]
    listed: list[Card]


Notice = Board | Plan | Match | Chat | Lobby | Hall | Refusal | Info

_NOTICES: dict[str, type[Notice]] = {kind.model_fields["type"].default: kind for kind in get_args(Notice)}


def decode_notice(payload: bytes) -> Notice | None:
    """None for a type from a newer server."""
    entries = msgpack.unpackb(payload)
    if not isinstance(entries, dict) or not isinstance(entries.get("type"), str):
        raise ValueError("a notice is a map with a type")
    kind = _NOTICES.get(entries["type"])
    return kind.model_validate(entries, extra="ignore", context=FROM_SERVER) if kind else None
