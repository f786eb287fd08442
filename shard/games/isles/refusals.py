"""How a request is turned down, and the checks that several requests share."""

from protocol.isles import MAX_CHAT_CHARACTERS, MAX_MATCHES, Outcome
from protocol.text import fault_in
from shard.games.isles.content import Content
from shard.games.isles.records import Guest


class Refusal(Exception):
    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


def illegal(reason: str) -> Refusal:
    return Refusal(Outcome.ILLEGAL, reason)


def check_text(text: str) -> None:
    if fault := fault_in(text, MAX_CHAT_CHARACTERS):
        raise Refusal(Outcome.MALFORMED, f"That text {fault}.")


def check_newcomer(content: Content, guest: Guest, race: str) -> None:
    check_race(content, race)
    if len(guest.matches) >= MAX_MATCHES:
        raise illegal(f"You are in {MAX_MATCHES} matches already. Finish or leave one first.")


def check_race(content: Content, race: str) -> None:
    if race not in content.playable:
        raise illegal("There is no such race to play.")
