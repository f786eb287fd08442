"""The checks that several requests share."""

from protocol.isles import Outcome
from protocol.isles.limits import MAX_CHAT_CHARACTERS, MAX_MATCHES
from protocol.text import text_problem
from shard.games.isles.content import Content
from shard.rooms.game import Refusal
from shard.rooms.records import Member


def check_text(text: str) -> None:
    if problem := text_problem(text, MAX_CHAT_CHARACTERS):
        raise Refusal(f"That text {problem}.", Outcome.MALFORMED)


def check_may_join(content: Content, member: Member, race: str) -> None:
    check_race(content, race)
    if len(member.matches) >= MAX_MATCHES:
        raise Refusal(f"You are in {MAX_MATCHES} matches already. Finish or leave one first.")


def check_race(content: Content, race: str) -> None:
    if race not in content.playable:
        raise Refusal("There is no such race to play.")
