"""The frames between a client and a gateway, whatever the game."""

import re
from dataclasses import asdict, dataclass, field
from enum import IntEnum, StrEnum
from typing import ClassVar, Literal, Self, cast, get_args

import msgpack

from protocol.limits import MAX_TAG_CHARACTERS
from protocol.packing import MapReader, ProtocolError, Reader, frame, map_frame, varint

MAGIC = b"TSRA"
VERSION = 1

Delivery = Literal["paced", "strict"]
AccountAction = Literal["set_password", "revoke_tokens"]

_TAG = re.compile(rf"[a-z]{{1,{MAX_TAG_CHARACTERS}}}")
TOKEN_BYTES = 24
NEW_TOKEN = re.compile(r"[A-Za-z0-9_-]{32,64}")
NEW_TOKEN_RULE = "'new_token' is 32 to 64 random letters, digits, dashes and underscores"


class ClientFrame(IntEnum):
    HELLO = 1
    COMMAND = 2
    KEEPALIVE = 3
    BYE = 4
    ACCOUNT = 5


class ServerFrame(IntEnum):
    WELCOME = 1
    VIEW = 2
    KEEPALIVE = 3
    BYE = 4
    SNAPSHOT = 5
    CATALOG = 6
    STATUS = 7
    ERROR = 8
    ACCOUNT = 9
    PROBE = 10
    COUNTDOWN = 11


class ErrorCode(StrEnum):
    MALFORMED = "malformed"
    OVERSIZED = "oversized"
    UNKNOWN_FRAME = "unknown_frame"
    TOO_FREQUENT = "too_frequent"
    BAD_COMMAND = "bad_command"
    BAD_VERSION = "bad_version"
    BAD_NAME = "bad_name"
    NAME_TAKEN = "name_taken"
    BAD_TOKEN = "bad_token"
    UNKNOWN_GAME = "unknown_game"
    REPLACED = "replaced"
    TIMED_OUT = "timed_out"
    TOO_SLOW = "too_slow"
    FULL = "full"
    STOPPING = "stopping"
    SUPERSEDED = "superseded"
    RATE_LIMITED = "rate_limited"
    WRONG_PASSWORD = "wrong_password"
    KICKED = "kicked"
    BANNED = "banned"
    REVOKED = "revoked"
    DELETED = "deleted"
    SERVER_FAULT = "server_fault"
    DAMAGED = "damaged"
    DOOR_CLOSED = "door_closed"


# The errors that say nothing against the client, which may connect again and resume.
TRANSIENT_ERRORS = frozenset(
    {
        ErrorCode.TIMED_OUT,
        ErrorCode.TOO_SLOW,
        ErrorCode.FULL,
        ErrorCode.STOPPING,
        ErrorCode.SUPERSEDED,
        ErrorCode.RATE_LIMITED,
    }
)


class VersionError(ProtocolError):
    """The client speaks a version that this release does not."""


@dataclass(frozen=True)
class Hello:
    """A new guest gives `name`. A player returns by `token` or `password`, and adds `login` to resume."""

    game: str
    name: str | None = None
    token: str | None = None
    login: int | None = None
    delivery: Delivery | None = None
    password: str | None = field(default=None, repr=False)
    tag: str | None = None
    new_token: str | None = field(default=None, repr=False)
    """With `name`: the token to issue, so that a client whose WELCOME was lost can say the same again."""
    sign_out: str | None = field(default=None, repr=False)
    """A token to revoke, in place of a login. So it works even for an account that may not log in."""
    probe: bool | None = None
    """In place of a login: be sent a PROBE now, and every second."""

    def encode(self) -> bytes:
        given = {key: value for key, value in asdict(self).items() if value is not None}
        return frame(ClientFrame.HELLO, MAGIC + varint(VERSION) + msgpack.packb(given))

    @classmethod
    def decode(cls, payload: bytes) -> Self:
        if not payload.startswith(MAGIC):
            raise ProtocolError("a HELLO starts with TSRA")
        reader = Reader(payload[len(MAGIC) :])
        if (version := reader.varint()) != VERSION:
            raise VersionError(f"this server speaks protocol version {VERSION}, not {version}")
        fields = MapReader(reader.rest())
        hello = cls(
            fields.required("game", str),
            fields.optional("name", str),
            fields.optional("token", str),
            fields.optional("login", int),
            cast(Delivery | None, fields.optional("delivery", str)),
            fields.optional("password", str),
            fields.optional("tag", str),
            fields.optional("new_token", str),
            fields.optional("sign_out", str),
            fields.optional("probe", bool) or None,
        )
        if sum(each is not None for each in (hello.name, hello.token, hello.sign_out, hello.probe)) != 1:
            raise ProtocolError("a HELLO gives either 'name' or 'token', or else 'sign_out' or 'probe'")
        if hello.new_token is not None and not (
            hello.name is not None and NEW_TOKEN.fullmatch(hello.new_token)
        ):
            raise ProtocolError(f"{NEW_TOKEN_RULE}, and goes with 'name'")
        if hello.login is not None and (hello.token is None or hello.login < 1):
            raise ProtocolError("'login' is a positive number, and goes with 'token'")
        if hello.delivery not in (None, *get_args(Delivery)):
            raise ProtocolError("'delivery' is 'paced' or 'strict'")
        if hello.password is not None and hello.name is None:
            raise ProtocolError("'password' goes with 'name'")
        if hello.tag is not None and not _TAG.fullmatch(hello.tag):
            raise ProtocolError(f"'tag' is 1 to {MAX_TAG_CHARACTERS} letters from a to z")
        return hello


@dataclass(frozen=True)
class Welcome:
    account: int
    name: str
    login: int
    token: str
    guest: bool = True
    release: str = ""
    """The server's, such as 0.2.0."""
    motd: str = ""
    """The message of the day. A resume has none."""

    def encode(self) -> bytes:
        given = {key: value for key, value in asdict(self).items() if value != ""}
        return map_frame(ServerFrame.WELCOME, version=VERSION, **given)

    @classmethod
    def decode(cls, payload: bytes) -> Self:
        fields = MapReader(payload)
        take = fields.required
        is_guest = fields.optional("guest", bool) is not False
        login = take("account", int), take("name", str), take("login", int), take("token", str)
        return cls(
            *login, is_guest, fields.optional("release", str) or "", fields.optional("motd", str) or ""
        )


@dataclass(frozen=True)
class ProbeReply:
    gateway: str
    """Random, and the same for as long as that gateway runs."""

    def encode(self) -> bytes:
        return map_frame(ServerFrame.PROBE, gateway=self.gateway)

    @classmethod
    def decode(cls, payload: bytes) -> Self:
        return cls(MapReader(payload).required("gateway", str))


@dataclass(frozen=True)
class Status:
    paused: bool
    message: str = ""
    place: int | None = None
    """In the queue of logins, from 1."""

    def encode(self) -> bytes:
        queued = {} if self.place is None else {"place": self.place}
        return map_frame(ServerFrame.STATUS, paused=self.paused, message=self.message, **queued)

    @classmethod
    def decode(cls, payload: bytes) -> Self:
        fields = MapReader(payload)
        take = fields.required
        return cls(take("paused", bool), take("message", str), fields.optional("place", int))


@dataclass(frozen=True)
class Countdown:
    """To the closing of the world's door."""

    message: str
    closes_in_s: int | None = None
    """None once it is over or called off."""

    def encode(self) -> bytes:
        return map_frame(ServerFrame.COUNTDOWN, message=self.message, closes_in_s=self.closes_in_s)

    @classmethod
    def decode(cls, payload: bytes) -> Self:
        fields = MapReader(payload)
        return cls(fields.required("message", str), fields.optional("closes_in_s", int))


@dataclass(frozen=True)
class Error:
    code: str
    message: str

    def encode(self) -> bytes:
        return map_frame(ServerFrame.ERROR, code=str(self.code), message=self.message)

    @classmethod
    def decode(cls, payload: bytes) -> Self:
        take = MapReader(payload).required
        return cls(take("code", str), take("message", str))


@dataclass(frozen=True)
class AccountRequest:
    number: int
    action: AccountAction
    password: str | None = field(default=None, repr=False)
    old_password: str | None = field(default=None, repr=False)

    def encode(self) -> bytes:
        given = {key: value for key, value in asdict(self).items() if value is not None}
        return map_frame(ClientFrame.ACCOUNT, **given)

    @classmethod
    def decode(cls, payload: bytes) -> Self:
        fields = MapReader(payload)
        number, action = fields.required("number", int), fields.required("action", str)
        if action == "revoke_tokens":
            return cls(number, "revoke_tokens")
        if action != "set_password":
            raise ProtocolError("'action' is 'set_password' or 'revoke_tokens'")
        password = fields.required("password", str)
        return cls(number, "set_password", password, fields.optional("old_password", str))


@dataclass(frozen=True)
class AccountReply:
    DONE: ClassVar[str] = "done"
    UNFIT_PASSWORD: ClassVar[str] = "unfit_password"

    number: int
    code: str
    message: str = ""

    def encode(self) -> bytes:
        return map_frame(ServerFrame.ACCOUNT, number=self.number, code=str(self.code), message=self.message)

    @classmethod
    def decode(cls, payload: bytes) -> Self:
        take = MapReader(payload).required
        return cls(take("number", int), take("code", str), take("message", str))


def command(number: int, verb: int, *arguments: int, text: bytes = b"") -> bytes:
    return frame(ClientFrame.COMMAND, b"".join(map(varint, (number, verb, *arguments))) + text)
