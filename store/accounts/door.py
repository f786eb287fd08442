"""The door of a world: when it closes, who may pass, and the message of the day.

Nothing is written when a countdown ends. Whoever asks compares its end with their own clock.
"""

from dataclasses import dataclass
from typing import Any, Literal, Self

from protocol.names import key_of_name, lookalike_key
from protocol.text import without_controls
from store.client.requests import Request, ignore, request


@dataclass(frozen=True, slots=True)
class Door:
    number: int = 0
    """Counts its closings, so that a gateway notices one that follows an opening which it has missed."""
    closes_s: int | None = None
    """The Unix time from which it is closed. 0 if it was closed at once, whatever any clock says."""
    message: str = ""
    motd: str = ""

    @classmethod
    def decode(cls, reply: list[Any]) -> Self:
        number, closes_s, *texts = reply
        # A damaged record stays in use, since the world must not open or close by itself.
        return cls(number, closes_s, *(without_controls(text.decode(errors="replace")) for text in texts))

    def is_closed(self, now_s: int) -> bool:
        return self.closes_s is not None and self.closes_s <= now_s

    def state(self, now_s: int) -> Literal["open", "closing", "closed"]:
        return "open" if self.closes_s is None else "closed" if self.is_closed(now_s) else "closing"

    def closes_in_s(self, now_s: int) -> int | None:
        """None unless a countdown is running."""
        return None if self.closes_s is None or self.is_closed(now_s) else self.closes_s - now_s


def read_door() -> Request[Door]:
    return request("read_door", Door.decode)


def close(now_s: int, delay_s: int = 0, message: str | None = None) -> Request[tuple[Door, Door]]:
    """Without a message, it keeps that of its countdown. Each change gives the door before it and after."""
    return _change(action="close", now=now_s, closes=delay_s and now_s + delay_s, message=message)


def reopen() -> Request[tuple[Door, Door]]:
    """Also calls off a countdown."""
    return _change(action="open")


def set_motd(text: str) -> Request[tuple[Door, Door]]:
    return _change(action="motd", motd=text or False)


def _change(**arguments: object) -> Request[tuple[Door, Door]]:
    return request("change_door", lambda reply: (Door.decode(reply[0]), Door.decode(reply[1])), **arguments)


def set_pass(account: int, may_pass: bool) -> Request[None]:
    """Refused as "unknown_player"."""
    return request("moderate", ignore, action="allow" if may_pass else "disallow", account=str(account))


def invite(name: str, password_hash: str) -> Request[int]:
    """Create an account that may pass. Refused as "name_taken"."""
    keys = {"name_key": key_of_name(name), "look": lookalike_key(name)}
    return request("invite", int, name=name, password=password_hash, **keys)


def read_passes(cursor: int) -> Request[tuple[int, dict[int, str]]]:
    """The next cursor, which is 0 at the start and the end, and some accounts with their names."""

    def convert(reply: list[Any]) -> tuple[int, dict[int, str]]:
        return int(reply[0]), {int(account): name.decode() for account, name in reply[1]}

    return request("read_passes", convert, cursor=str(cursor))
