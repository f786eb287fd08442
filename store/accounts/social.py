"""What players share across shards: private lines, parties, the leaderboard and reports.

A `body` is posted to each player concerned who is online.
"""

from typing import Any, NamedTuple

from protocol.names import key_of_name
from store.checksums import REPORT, intact, seal_message
from store.client.requests import Request, ignore, request

INVITATION_MS = 300_000


class Roster(NamedTuple):
    party: int
    """0 for none."""
    names: list[str]


class Place(NamedTuple):
    rank: int
    name: str
    score: int


class Leaders(NamedTuple):
    top: list[Place]
    own: Place | None


def whisper(game: str, name: str, body: bytes) -> Request[str]:
    """Returns the name as its owner spells it. Refused as "unknown_player" or "offline"."""
    return request("whisper", bytes.decode, game=game, name_key=key_of_name(name), body=seal_message(body))


def _party(
    action: str, game: str, account: int, body: bytes, name: str = "", limit: int = 0
) -> dict[str, Any]:
    return {
        "action": action,
        "game": game,
        "account": str(account),
        "body": seal_message(body),
        "name_key": key_of_name(name),
        "limit": limit,
        "invitation_ms": INVITATION_MS,
    }


def invite(game: str, account: int, name: str, limit: int, body: bytes) -> Request[str]:
    """Like `whisper`, and also refused as "same_party" or "party_full"."""
    return request("party", bytes.decode, **_party("invite", game, account, body, name, limit))


def join_party(game: str, account: int, name: str, limit: int, body: bytes) -> Request[None]:
    """Refused as "unknown_player", "same_party", "not_invited" or "party_full"."""
    return request("party", ignore, **_party("join", game, account, body, name, limit))


def leave_party(game: str, account: int, body: bytes) -> Request[None]:
    return request("party", ignore, **_party("leave", game, account, body))


def tell_party(game: str, account: int, body: bytes) -> Request[None]:
    return request("party", ignore, **_party("tell", game, account, body))


def read_party(game: str, account: int) -> Request[Roster]:
    def convert(reply: list[Any]) -> Roster:
        return Roster(int(reply[0]), [name.decode() for name in reply[1]])

    return request("read_party", convert, game=game, account=str(account))


def read_leaders(game: str, account: int, count: int) -> Request[Leaders]:
    def place(rank: int, name: bytes, score: bytes) -> Place:
        return Place(rank, name.decode(), int(float(score)))

    def convert(reply: list[Any]) -> Leaders:
        return Leaders([place(*each) for each in reply[0]], reply[1] and place(*reply[1]))

    return request("read_leaders", convert, game=game, account=str(account), count=count)


def read_reports(game: str, count: int) -> Request[list[bytes]]:
    """The latest, oldest first."""
    return request("read_reports", lambda stored: intact(stored, REPORT), game=game, count=count)
