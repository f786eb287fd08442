"""Reads the text of players' commands, and words what they are told."""

from collections.abc import Sequence

from core_ext.greed.results import EntityInfo
from protocol.greed import Outcome
from protocol.greed.limits import MAX_CHAT_CHARACTERS
from protocol.limits import MAX_NAME_CHARACTERS
from protocol.text import text_problem
from shard.games.greed.rules.services import Refusal
from shard.games.greed.worldgen.land import Land
from store.errors import Refused

STORE_REFUSALS = {
    "unknown_player": "There is no player called {}.",
    "offline": "{} is not online.",
    "not_invited": "{} has not invited you, or did so too long ago.",
    "group_full": "The party is full.",
    "same_group": "You are in one party with {} already.",
}


def read_text(raw: bytes, longest: int = MAX_CHAT_CHARACTERS) -> str:
    try:
        text = raw.decode().strip(" ")
    except UnicodeDecodeError:
        raise Refusal(Outcome.BAD_TEXT) from None
    if text_problem(text, longest):
        raise Refusal(Outcome.BAD_TEXT)
    return text


def read_name(raw: bytes) -> str:
    return read_text(raw, MAX_NAME_CHARACTERS)


def read_name_and_text(raw: bytes) -> tuple[str, str]:
    name, _, text = raw.partition(b"\n")
    return read_name(name), read_text(text)


def explain(refused: Refused, name: str) -> str:
    return STORE_REFUSALS.get(refused.reason, "That did not work.").format(name)


def counted(name: str, count: int) -> str:
    """The count comes first, since one that is followed by credits reads as a price."""
    return name if count == 1 else f"{count}x {name}"


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def fill_in(text: str, mech: EntityInfo, land: Land) -> str:
    if "{place}" in text:
        text = text.replace("{place}", land.place_name(mech.x, mech.y))
    return text.replace("{name}", mech.name)
