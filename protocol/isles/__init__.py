"""Isles of Drought's requests and notices. Each is a msgpack map, and these keys never change."""

from protocol.isles.basics import NAME, Goods, Order, Settings, Sphere
from protocol.isles.board import (
    Army,
    Battle,
    Board,
    Bridge,
    Effect,
    Ending,
    Fighter,
    Forecast,
    Frontier,
    Happening,
    Offer,
    Plan,
    Region,
    Standing,
    Strength,
    Tile,
)
from protocol.isles.catalog import ArtifactEntry, Catalog, RaceEntry, SpellEntry
from protocol.isles.notices import Card, Chat, Line, Lobby, Match, Notice, Seat, State, decode_notice
from protocol.isles.requests import (
    Give,
    Host,
    Open,
    Ready,
    Request,
    Resign,
    Say,
    SetComputer,
    Sit,
    Start,
    Undo,
    Vote,
    decode_request,
)
from protocol.rooms import REQUEST, Hall, Info, Outcome, Refusal, encode

__all__ = [
    "NAME", "REQUEST", "Army", "ArtifactEntry", "Battle", "Board", "Bridge",
    "Card", "Catalog", "Chat", "Effect", "Ending", "Fighter", "Forecast", "Frontier", "Give", "Goods", "Hall",
    "Happening", "Host", "Info", "Line", "Lobby", "Match", "Notice", "Offer", "Open", "Order", "Outcome",
    "Plan", "RaceEntry", "Ready", "Refusal", "Region", "Request", "Resign", "Say", "Seat", "SetComputer",
    "Settings", "Sit", "SpellEntry", "Sphere", "Standing", "Start", "State", "Strength", "Tile",
    "Undo", "Vote", "decode_notice", "decode_request", "encode",
]  # fmt: skip
