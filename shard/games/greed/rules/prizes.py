"""What each player gets for helping to defeat a boss or the great carrier, besides its loot."""

from dataclasses import dataclass

from core_ext.greed.script_api import ScriptApi
from protocol.greed import Kind
from shard.games.greed.content import Content
from shard.games.greed.content.schema.carrier import Carrier
from shard.games.greed.content.schema.contracts import Trophy
from shard.games.greed.rules.services import Entities, Outbox, ProgressStore
from shard.games.greed.rules.text import listed
from shard.games.greed.rules.things import describe_gifts, give_loot


@dataclass
class Prizes:
    _api: ScriptApi
    _content: Content
    _entities: Entities
    _progress: ProgressStore
    _outbox: Outbox

    def credit(self, account: int, enemy: str) -> None:
        contracts, carrier = self._content.contracts, self._content.carrier
        if contracts and enemy in contracts.trophies:
            self._give_trophy(account, enemy, contracts.trophies[enemy])
        if carrier and enemy == carrier.enemy:
            self._give_reward(account, carrier)

    def _give_trophy(self, account: int, enemy: str, trophy: Trophy) -> None:
        """Once for each player, as a boss comes back."""
        if enemy not in self._progress.cached(account).trophies and (mech := self._entities.mech(account)):
            progress = self._progress.load(mech)
            progress.trophies.append(enemy)
            self._progress.save(mech, progress)
            made = self._api.grant(mech.id, [(0, {"kind": Kind.UNIT, **trophy.model_dump()})])
            self._tell(account, enemy, describe_gifts(self._content, made, 0))

    def _give_reward(self, account: int, carrier: Carrier) -> None:
        """By the player's own level, so that one shot from a new account earns little."""
        if mech := self._entities.mech(account):
            level = min(mech.level, carrier.max_level + carrier.extra_levels)
            self._tell(
                account, carrier.enemy, give_loot(self._api, self._content, mech, carrier.reward, level)
            )

    def _tell(self, account: int, enemy: str, gifts: list[str]) -> None:
        name = self._content.enemies[enemy].name
        self._outbox.inform(account, f"Your prize for {name}: {listed(gifts) or 'the glory'}.")
