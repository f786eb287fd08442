"""Claims: places that accounts hold. They score by the time held, and the store wakes each when it is due."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from store.checksums import seal_message
from store.client.requests import Request, request


class SaveClaim(NamedTuple):
    """A `Write`. What the claim has scored up to `at_s` stays with whoever held it until then."""

    id: int
    """Such as its packed place."""
    zone: str
    account: int
    points_per_day: int
    scores_from_s: int
    season_ends_s: int
    due_s: int
    """From then on `due_body` is posted to the zone now and again, until the claim is saved or dropped."""
    due_body: bytes
    """It may come late or twice. Its message names an account only if that has been deleted."""
    at_s: int
    safe_until_s: int = 0
    """Only for `read_holders` to tell."""

    def pack(self) -> Sequence[object]:
        fields = {
            "zone": self.zone,
            "account": str(self.account),
            "rate": self.points_per_day,
            "scores_from": max(self.scores_from_s, self.at_s),
            "season": self.season_ends_s,
            "body": seal_message(self.due_body),
            "safe_until": self.safe_until_s,
        }
        return "save_claim", str(self.id), fields, self.due_s, self.at_s


class DropClaim(NamedTuple):
    """A `Write`."""

    id: int
    at_s: int

    def pack(self) -> Sequence[object]:
        return "drop_claim", str(self.id), self.at_s


class StoredClaim(NamedTuple):
    zone: str
    account: int
    points_per_day: int
    season_ends_s: int
    due_body: bytes


class Holder(NamedTuple):
    account: int
    name: str
    clan: int
    """0 for none."""
    clan_tag: str
    clan_colour: int
    is_bot: bool
    safe_until_s: int


def read_holders(game: str, ids: Sequence[int]) -> Request[dict[int, Holder]]:
    """Of those among these claims that are held. Give it at most ACCOUNT_BATCH."""

    def convert(reply: list[Any]) -> dict[int, Holder]:
        return {
            int(id_): Holder(
                int(account), name.decode(), int(clan), tag.decode(), colour, bool(bot), int(safe_s)
            )
            for id_, account, name, clan, tag, colour, bot, safe_s in reply
        }

    return request("read_holders", convert, game=game, ids=[*map(str, ids)])


def wake_claims(game: str, now_s: int) -> Request[int]:
    """Post the bodies of the first few that are due. Returns how many it posted."""
    return request("wake_claims", int, game=game, now_s=now_s)
