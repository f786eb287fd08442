"""The worst case of each verb of clans, invitation codes, the world channel and who is online."""

from functools import partial

from loadtest.bench.worst.cost_meter import WorstCase
from loadtest.bench.worst.greed import LINE, Costs
from loadtest.bench.worst.greed_scenario import ADA, Scenario, costly_name
from protocol.greed import Rank, Verb
from protocol.greed.limits import MAX_CLAN, MAX_TAG_CHARACTERS
from protocol.limits import MAX_NAME_CHARACTERS
from shard.games.greed.limits import ONLINE_ROWS
from store.accounts.groups import Group, Member
from store.accounts.invitation_codes import CODE_DIGITS, Host
from store.accounts.online import Listed, Listing

NAME, TAG = "\U00020000" * MAX_NAME_CHARACTERS, "\U00020000" * MAX_TAG_CHARACTERS
REPLIES = {
    "read_groups": {ADA: Group(1, [Member(ADA, NAME, Rank.LEADER, True)] * MAX_CLAN, NAME, TAG)},
    "make_invitation_code": "f" * CODE_DIGITS,
    "accept_invitation_code": Host(NAME, True),
    "list_online": Listing([Listed(NAME, 10**9, TAG, True)] * ONLINE_ROWS, 5000),
}


def _as_leader(verb: Verb, arguments: list[int], text: str) -> Costs:
    scenario = Scenario()
    scenario.replies |= REPLIES
    scenario.do(Verb.CLAN)
    return scenario.repeat(verb, *arguments, text=text)


_COMMANDS: tuple[tuple[Verb, list[int], str], ...] = (
    (Verb.FOUND_CLAN, [0], f"{NAME}\n{TAG}"),
    (Verb.INVITE_TO_CLAN, [], costly_name(0)),
    (Verb.JOIN_CLAN, [], costly_name(0)),
    (Verb.LEAVE_CLAN, [], ""),
    (Verb.REMOVE_FROM_CLAN, [], costly_name(0)),
    (Verb.SET_RANK, [Rank.OFFICER.value], costly_name(0)),
    (Verb.CLAN, [], ""),
    (Verb.TELL_CLAN, [], LINE),
    (Verb.TELL_WORLD, [], LINE),
    (Verb.WHO, [], ""),
    (Verb.REMOVE_FROM_PARTY, [], costly_name(0)),
    (Verb.MAKE_INVITATION, [], ""),
    (Verb.ACCEPT_INVITATION, [], LINE),
)
CASES = [
    WorstCase(each[0].name.lower(), "leading a full clan, with the longest text", partial(_as_leader, *each))
    for each in _COMMANDS
]
