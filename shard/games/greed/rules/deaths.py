"""Tells a player what destroyed their mech, and what that cost."""

from collections import Counter
from dataclasses import dataclass, field

from core_ext.greed.script_api import ScriptApi
from protocol.greed.calls import MechWrecked, ThingLost
from protocol.greed.notices import Death, Thing
from shard.games.greed.content import Content
from shard.games.greed.limits import MAX_NAMED_LOSSES
from shard.games.greed.rules.services import Outbox
from shard.games.greed.rules.text import counted, listed
from shard.games.greed.rules.things import name_of


@dataclass
class Deaths:
    _api: ScriptApi
    _content: Content
    _outbox: Outbox
    _lost: dict[int, Counter[str]] = field(default_factory=dict)
    """By account. The core reports each thing just before the wreck."""

    def note_loss(self, lost: ThingLost) -> None:
        thing = Thing(0, item=lost.item, base=lost.base, turret=lost.turret, level=lost.level)
        self._lost.setdefault(lost.account, Counter())[name_of(self._content, thing)] += 1

    def report(self, wreck: MechWrecked) -> None:
        lost = self._lost.pop(wreck.account, Counter()).most_common()
        things = [counted(name, count) for name, count in lost[:MAX_NAMED_LOSSES]]
        if others := sum(count for _, count in lost[MAX_NAMED_LOSSES:]):
            things.append(f"{others} more")
        death = Death(self._cause(wreck), wreck.credits, things)
        cost = [*things, f"{wreck.credits:,} credits"] if wreck.credits else things
        self._outbox.notify(wreck.account, death)
        self._outbox.inform(wreck.account, f"{death.cause} You lost {listed(cost) or 'nothing'}.")

    def _cause(self, wreck: MechWrecked) -> str:
        if wreck.killer_id == self._api.mech_id(wreck.account):
            return "You gave up."
        player = self._api.name_of(wreck.army)
        if not wreck.base or (player and wreck.killer_id == wreck.army):
            return f"{player or 'Something out of sight'} destroyed your mech."
        unit = name_of(self._content, Thing(0, base=wreck.base, turret=wreck.turret, level=wreck.level))
        known_as = f" ({self._content.enemies[wreck.enemy].name})" if wreck.enemy else ""
        owner = f"{player}'s" if player else "A"
        return f"{owner} {unit}{known_as} destroyed your mech."
