"""The Tessera client SDK. `connect` is for asyncio; `ClientCore` does no I/O, and suits any other loop."""

from clients.python_bot.behaviours import fight, wander
from clients.python_bot.client import Bot, connect
from clients.python_bot.core import ClientCore, Turn
from clients.python_bot.errors import Disconnected, LoginRefused, OutcomeUnknown, Refused
from clients.python_bot.view import Entity, GameEvent, Tile, View
from protocol.greed import EventKind, Kind, Outcome

__all__ = [
    "Bot",
    "ClientCore",
    "Disconnected",
    "Entity",
    "EventKind",
    "GameEvent",
    "Kind",
    "LoginRefused",
    "Outcome",
    "OutcomeUnknown",
    "Refused",
    "Tile",
    "Turn",
    "View",
    "connect",
    "fight",
    "wander",
]
