"""What a fight means for a player: XP, credit in quests and contracts, prizes, and the loss of a unit."""

from dataclasses import dataclass

from core_ext.greed.core import GreedCore
from core_ext.greed.script_api import ScriptApi
from shard.containment import Activity, Failed, Guard, detail_of
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.contracts import Contracts
from shard.games.greed.rules.great_carrier import CarrierVisits
from shard.games.greed.rules.prizes import Prizes
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.rankings import Rankings
from shard.games.greed.rules.services import Outbox
from shard.grid.zone_ids import zone_at
from shard.tick_output import TickOutput
from shard.undo import UndoLog
from store.world.commits import Message


@dataclass
class Kills:
    _core: GreedCore
    _api: ScriptApi
    _guard: Guard
    _undo: UndoLog
    _output: TickOutput
    _outbox: Outbox
    _quests: Quests
    _rankings: Rankings
    _contracts: Contracts
    _prizes: Prizes
    _carrier: CarrierVisits | None

    def credit(self, account: int, xp: int, unit: int, unit_xp: int, enemy: str | None, lost: int) -> None:
        """The fight has happened whatever the rules make of it, so credit that fails is quarantined."""

        def message() -> PlayerMessage:
            return PlayerMessage(xp=xp, unit=unit, unit_xp=unit_xp, enemy=enemy, lost_unit=lost)

        def apply_or_post() -> None:
            if self._api.mech_id(account):
                self.apply(account, xp, unit, unit_xp, enemy, lost)
            else:
                self._outbox.post(account, message())

        if self._carrier:
            self._carrier.on_defeat(enemy)
        detail = detail_of(enemy.encode()) if enemy else 0
        try:
            self._guard.run(Activity("kill credit for account", account, detail), apply_or_post, self._undo)
        except Failed as failure:
            zone, body = zone_at(*self._core.position_of(account) or (0, 0)), message().encode()
            self._output.quarantine_message(zone, Message(account, body), str(failure), is_intact=True)

    def apply(self, account: int, xp: int, unit: int, unit_xp: int, enemy: str | None, lost: int) -> None:
        if xp or unit_xp:
            self._api.award(account, xp, unit, unit_xp)
            self._rankings.update(account)
        if enemy:
            self._quests.credit(account, "defeat", enemy)
            self._contracts.credit(account, enemy)
            self._prizes.credit(account, enemy)
        if lost:
            self._api.forget_unit(account, lost)
