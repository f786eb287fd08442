"""GREED's `shard.grid.rules.PlayerRules`, and the respawning of wrecked mechs."""

from collections.abc import Collection

from core_ext.greed.core import GreedCore
from shard.games.greed.rules.dispatcher import RuleDispatcher


class GreedPlayerRules:
    def __init__(self, core: GreedCore, referee: RuleDispatcher, duel_ticks: int) -> None:
        self._core = core
        self._referee = referee
        self._duel_ticks = duel_ticks
        # A wreck stands for one tick, so that its player sees the blow before respawning in a village.
        self._wrecked: list[int] = []

    def can_attach(self, account: int) -> bool:
        if is_wrecked := self._core.is_wrecked(account):
            self._wrecked.append(account)
        return not is_wrecked

    def on_attach(self, account: int) -> None:
        self._referee.greet(account)

    def on_detach(self, account: int) -> None:
        self._referee.part_with(account)

    def logout_delay_ticks(self, account: int) -> int | None:
        """Or quitting would be the way out of a fight with another player."""
        return self._duel_ticks if self._core.is_duelling(account) else None

    def log_out(self, account: int) -> bool:
        return self._referee.log_out(account)

    def on_leave(self, accounts: Collection[int]) -> None:
        self._referee.table.see_off(accounts)

    def note_wrecks(self) -> None:
        self._wrecked += self._core.take_fallen()

    def respawn_wrecks(self) -> None:
        wrecked, self._wrecked = dict.fromkeys(self._wrecked), []
        for account in wrecked:
            if self._core.position_of(account) is None or not self._core.is_wrecked(account):
                continue
            if self._core.is_fighting_on(account) or not self._referee.revive(account):
                self._wrecked.append(account)
