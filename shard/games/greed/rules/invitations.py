"""Invitation codes, which bring a friend into the maker's party, and a newcomer to their side.

The store tells the host of the guest, and the host's shard tells the guest where to come.
"""

from dataclasses import dataclass
from textwrap import wrap

from core_ext.greed.results import EntityInfo
from protocol.greed import NAME, Verb, pack_place, unpack_place
from protocol.greed.limits import MAX_PARTY
from protocol.greed.notices import InvitationCode
from shard.games.greed import limits
from shard.games.greed.content import Content
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.parties import CHANGED
from shard.games.greed.rules.services import Clock, Deferred, Outbox, ProgressStore
from shard.games.greed.rules.text import explain, read_text
from shard.games.greed.worldgen.land import Land
from shard.grid.handoff import Handoff
from store.accounts.invitation_codes import Host, InvitationCodes
from store.errors import Refused

CODES = InvitationCodes(NAME, MAX_PARTY, limits.INVITATION_CODE_S, limits.MAX_INVITATION_CODES)
DIGITS_TOGETHER = 4
REFUSALS = {
    "bad_code": "That invitation is mistyped, used or out of date. Ask for a new one.",
    "oneself": "That is your own invitation. Give it to a friend.",
}
BY_TELEPORTER = "A teleporter can take you to the village nearest to them"


@dataclass
class Invitations:
    _handoff: Handoff
    _content: Content
    _land: Land
    _progress: ProgressStore
    _outbox: Outbox
    _deferred: Deferred
    _clock: Clock

    @command(Verb.MAKE_INVITATION, limits.SOCIAL_RATE)
    def make(self, mech: EntityInfo) -> None:
        now_s = self._clock.unix_s

        def on_reply(reply: str | Refused) -> None:
            if isinstance(reply, Refused):
                self._outbox.inform(mech.account, explain(reply, ""))
            else:
                code = "-".join(wrap(reply, DIGITS_TOGETHER))
                self._outbox.notify(mech.account, InvitationCode(code, now_s + CODES.lifetime_s))

        self._deferred.request(CODES.make(mech.account, now_s), on_reply)

    @command(Verb.ACCEPT_INVITATION, limits.SOCIAL_RATE)
    def accept(self, mech: EntityInfo, raw: bytes) -> None:
        code = read_text(raw).lower().replace("-", "").replace(" ", "")
        is_newcomer = self._is_newcomer(mech)

        def on_reply(reply: Host | Refused) -> None:
            if isinstance(reply, Refused):
                text = REFUSALS.get(reply.reason) or explain(reply, "")
            elif not reply.is_online:
                text = f"You are in a party with {reply.name}. {BY_TELEPORTER} once they are online."
            elif not is_newcomer:
                text = f"You are in a party with {reply.name}. {BY_TELEPORTER}."
            else:
                text = f"You are in a party with {reply.name}, and on your way to them."
            self._outbox.inform(mech.account, text)

        to_host = PlayerMessage(party_changed=True, guest=mech.account if is_newcomer else 0)
        self._deferred.request(CODES.accept(mech.account, code, CHANGED.encode(), to_host.encode()), on_reply)

    def call_guest(self, host: EntityInfo, guest: int) -> None:
        place = (host.x, host.y)
        if not host.is_safe and self._is_near_gate(*place):
            place = self._land.nearest_village(*place)
        self._outbox.post(guest, PlayerMessage(party_changed=True, host_at=pack_place(*place)))

    def go_to_host(self, guest: EntityInfo, place: int) -> None:
        if not self._is_newcomer(guest):
            return
        progress = self._progress.load(guest)
        progress.was_invited = True
        # Their first quests are there, so every teleporter offers the way back.
        if not progress.teleporters:
            progress.teleporters = [pack_place(*self._land.nearest_village(guest.x, guest.y))]
        self._progress.save(guest, progress)
        self._deferred.after_outcome(lambda: self._handoff.send_to(guest.account, *unpack_place(place)))

    def _is_newcomer(self, mech: EntityInfo) -> bool:
        return mech.level <= limits.MAX_NEWCOMER_LEVEL and not self._progress.cached(mech.account).was_invited

    def _is_near_gate(self, x: int, y: int) -> bool:
        """The host may then be behind it, where the guest has no key to be."""
        gates = (key for key, row in self._content.triggers.items() if row.effect == "gate")
        places = filter(None, (self._land.locate(key, x, y) for key in gates))
        return any(max(abs(x - gate_x), abs(y - gate_y)) < limits.MAX_SITE_SIDE for gate_x, gate_y in places)
