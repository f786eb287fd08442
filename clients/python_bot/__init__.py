"""The Tessera client SDK. `connect` is for asyncio; `ClientCore` does no I/O, and suits any other loop.

What `__all__` lists here, in `notices` and in `isles` is public. The other modules are private.
"""

from clients.python_bot import notices
from clients.python_bot.actions import DirectionName
from clients.python_bot.behaviours import barter, fight, quest, raid, shop, travel, wander
from clients.python_bot.errors import AccountRefused, Disconnected, LoginRefused, OutcomeUnknown, Refused
from clients.python_bot.fights import (
    Matchup,
    Threat,
    close_enemies,
    enemies,
    gun_range,
    matchup,
    nearest_enemy,
    threatened_tiles,
    turn_ms,
)
from clients.python_bot.greed import Bot, ClientCore, connect
from clients.python_bot.journey import Traveller
from clients.python_bot.pilots.pilot import Pilot, Quester
from clients.python_bot.pilots.raider import Raider
from clients.python_bot.pilots.temper import Temper
from clients.python_bot.session import AccountChange, Turn, make_token
from clients.python_bot.sign_out import revoke_token
from clients.python_bot.view import Entity, GameEvent, Posting, Tile, View
from protocol.greed import REASONS, EventKind, Intent, Kind, Order, Outcome, Rank, unpack_place
from protocol.greed.limits import MAX_CHAT_CHARACTERS
from protocol.greed.notices import Thing
from protocol.limits import MAX_NAME_CHARACTERS

__all__ = [
    "MAX_CHAT_CHARACTERS",
    "MAX_NAME_CHARACTERS",
    "REASONS",
    "AccountChange",
    "AccountRefused",
    "Bot",
    "ClientCore",
    "DirectionName",
    "Disconnected",
    "Entity",
    "EventKind",
    "GameEvent",
    "Intent",
    "Kind",
    "LoginRefused",
    "Matchup",
    "Order",
    "Outcome",
    "OutcomeUnknown",
    "Pilot",
    "Posting",
    "Quester",
    "Raider",
    "Rank",
    "Refused",
    "Temper",
    "Thing",
    "Threat",
    "Tile",
    "Traveller",
    "Turn",
    "View",
    "barter",
    "close_enemies",
    "connect",
    "enemies",
    "fight",
    "gun_range",
    "make_token",
    "matchup",
    "nearest_enemy",
    "notices",
    "quest",
    "raid",
    "revoke_token",
    "shop",
    "threatened_tiles",
    "travel",
    "turn_ms",
    "unpack_place",
    "wander",
]
