"""Notices of other players: chat, parties and clans."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from protocol.open_enums import MAY_GROW


@dataclass(frozen=True)
class Chat:
    channel: Annotated[Literal["local", "party", "private", "clan", "world"], MAY_GROW]
    name: str
    text: str
    to: str | None = None
    """Set on the sender's own copy of a private line."""
    tag: str | None = None
    """Of the speaker's clan."""
    type: Literal["chat", "channel_chat"] = "chat"


@dataclass(frozen=True)
class ChannelChat(Chat):
    """A line on the clan's or the world's channel.

    Its type is its own, so that clients of release 0.1.0, which would fail on the channel, pass over it.
    """

    type: Literal["channel_chat"] = "channel_chat"


@dataclass(frozen=True)
class Ignored:
    names: list[str]
    type: Literal["ignored"] = "ignored"


@dataclass(frozen=True)
class Invitation:
    name: str
    type: Literal["invitation"] = "invitation"


@dataclass(frozen=True)
class Party:
    members: list[str]
    leader: str | None = None
    type: Literal["party"] = "party"


@dataclass(frozen=True)
class Companion:
    """Another member of your party, as they were a moment ago. Only the name is known of one offline."""

    name: str
    online: bool = False
    place: tuple[int, int] | None = None
    level: int = 0
    hp: int = 0
    max_hp: int = 0


@dataclass(frozen=True)
class Companions:
    members: list[Companion]
    type: Literal["companions"] = "companions"


@dataclass(frozen=True)
class InvitationCode:
    """A newcomer who accepts it starts beside you, and in your party."""

    code: str
    expires_s: int
    """In Unix time, as are all times in notices."""
    type: Literal["invitation_code"] = "invitation_code"


@dataclass(frozen=True)
class ClanMember:
    name: str
    rank: int
    online: bool = False


@dataclass(frozen=True)
class Clan:
    """Your clan. With no name, you are in none."""

    name: str = ""
    tag: str = ""
    colour: int = 0
    """As 0xRRGGBB."""
    members: list[ClanMember] = field(default_factory=list)
    type: Literal["clan"] = "clan"


@dataclass(frozen=True)
class ClanInvitation:
    name: str
    """Of the officer. Join by naming them."""
    clan: str
    type: Literal["clan_invitation"] = "clan_invitation"


@dataclass(frozen=True)
class OnlinePlayer:
    name: str
    level: int = 0
    tag: str | None = None
    is_bot: bool = False


@dataclass(frozen=True)
class Online:
    players: list[OnlinePlayer]
    total: int
    """Of all who are online, which may be more than are listed."""
    type: Literal["online"] = "online"
