"""What GREED tells one player outside the view: each notice is a msgpack map with a `type`.

A key that has its default value is left out.
"""

from functools import cache
from typing import get_args

import msgpack
from pydantic import TypeAdapter

from protocol.greed.notices.holdings import Defender, Estate, Holding, Improvement, Management, Report
from protocol.greed.notices.play import (
    Banner,
    Death,
    Dialogue,
    Forecast,
    Info,
    Inspection,
    Leaderboard,
    Offer,
    QuestLog,
    Shop,
    Standing,
    Task,
    Thing,
    Trade,
    Voice,
    Ware,
)
from protocol.greed.notices.social import (
    ChannelChat,
    Chat,
    Clan,
    ClanInvitation,
    ClanMember,
    Companion,
    Companions,
    Ignored,
    Invitation,
    InvitationCode,
    Online,
    OnlinePlayer,
    Party,
)
from protocol.greed.notices.world import (
    GreatCarrier,
    MapHolding,
    MapVillage,
    PastSeason,
    Remembered,
    Score,
    Season,
    WorldMap,
)
from protocol.open_enums import FROM_SERVER

__all__ = [
    "Banner",
    "ChannelChat",
    "Chat",
    "Clan",
    "ClanInvitation",
    "ClanMember",
    "Companion",
    "Companions",
    "Death",
    "Defender",
    "Dialogue",
    "Estate",
    "Forecast",
    "GreatCarrier",
    "Holding",
    "Ignored",
    "Improvement",
    "Info",
    "Inspection",
    "Invitation",
    "InvitationCode",
    "Leaderboard",
    "Management",
    "MapHolding",
    "MapVillage",
    "Notice",
    "Offer",
    "Online",
    "OnlinePlayer",
    "Party",
    "PastSeason",
    "QuestLog",
    "Remembered",
    "Report",
    "Score",
    "Season",
    "Shop",
    "Standing",
    "Task",
    "Thing",
    "Trade",
    "Voice",
    "Ware",
    "WorldMap",
]

Notice = (
    Dialogue
    | Shop
    | QuestLog
    | Chat
    | ChannelChat
    | Info
    | Ignored
    | Invitation
    | Party
    | Trade
    | Leaderboard
    | Inspection
    | Banner
    | Death
    | Voice
    | Companions
    | InvitationCode
    | Clan
    | ClanInvitation
    | Online
    | Holding
    | Estate
    | WorldMap
    | Season
    | Remembered
    | GreatCarrier
)
_KINDS: dict[str, type[Notice]] = {kind.type: kind for kind in get_args(Notice)}


@cache
def _adapter(name: str) -> TypeAdapter[Notice]:
    return TypeAdapter(_KINDS[name])


def encode_notice(notice: Notice, **plain: object) -> bytes:
    """`plain` replaces fields by values that are lists and maps already, which is far quicker for many."""
    return msgpack.packb(
        {"type": notice.type, **_adapter(notice.type).dump_python(notice, exclude_defaults=True), **plain}
    )


def decode_notice(payload: bytes) -> Notice | None:
    """None for a type from a newer server. Raises ValueError for anything that is no notice."""
    entries = msgpack.unpackb(payload)
    if not isinstance(entries, dict) or not isinstance(entries.get("type"), str):
        raise ValueError("a notice is a map with a type")
    name = entries["type"]
    return _adapter(name).validate_python(entries, context=FROM_SERVER) if name in _KINDS else None
