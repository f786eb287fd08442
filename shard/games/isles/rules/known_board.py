"""A seat's board, indexed. Orders are validated against this alone, so no outcome gives a secret away."""

from protocol import isles as wire
from protocol.isles import Board, Settings
from shard.games.isles.content import Content
from shard.games.isles.rules.state import NEUTRAL, STRIDE, UNDEAD, Army, standing_by_region


class KnownBoard:
    def __init__(self, content: Content, settings: Settings, board: Board) -> None:
        self.content, self.settings, self.board = content, settings, board
        self.seat = board.seat
        self.regions = {region.id: region for region in board.regions}
        self.castles = [region for region in board.regions if region.owner == self.seat and region.in_sight]
        self.roads: dict[int, dict[int, int]] = {}
        for bridge in board.bridges:
            one, other = bridge.ends
            self.roads.setdefault(one, {})[other] = self.roads.setdefault(other, {})[one] = bridge.length
        self.armies = {army.id: self._guess(army, army.race) for army in board.armies if army.race}
        """Those that are seen. One whose strength is hidden is taken for a new recruit."""
        self.own = [army for army in self.armies.values() if army.side == self.seat]
        self.foes = [army for army in self.armies.values() if army.side != self.seat]
        self.uncertain = {army.at for army in board.armies if army.strength is None}
        self.standing = standing_by_region(self.armies.values())

    def name_of(self, region: int) -> str:
        return self.regions[region].name if region in self.regions else "the unknown"

    def foes_at(self, region: int) -> list[Army]:
        return [army for army in self.standing.get(region, ()) if army.side != self.seat]

    def oncoming(self, army: Army, goal: int) -> list[Army]:
        """The foes that it would meet on the bridge to `goal`, if they march on."""
        if army.perks(self.content).flies:
            return []
        if army.to is None:
            return [foe for foe in self.foes if (foe.at, foe.to) == (goal, army.at)]
        return [
            foe for foe in self.foes if (foe.at, foe.to) == (goal, army.to) and foe.progress < army.progress
        ]

    def meets_foes(self, army: Army, goal: int) -> bool:
        return bool(self.foes_at(goal) or self.oncoming(army, goal))

    def holds_castle(self, army: Army) -> bool:
        region = self.regions.get(army.at)
        return army.to is None and region is not None and army.side == side_of(region)

    def _guess(self, seen: wire.Army, race: str) -> Army:
        kind = seen.strength or self.content.creatures[race]
        unowned = UNDEAD if race in self.content.horrors else NEUTRAL
        side = unowned if seen.owner is None else seen.owner
        army = Army(seen.id, side, race, seen.at, kind.health, kind.health, kind.attack, kind.initiative)
        if strength := seen.strength:
            army.max_health, army.level, army.xp = strength.max_health, strength.level, strength.xp
        if seen.to is not None:
            army.to = seen.to
            army.progress = seen.progress * self.roads[seen.at][seen.to] * STRIDE // 100
        army.artifacts = tuple(seen.artifacts)
        army.effects = {effect.key: effect.turns for effect in seen.effects}
        army.power_in = seen.power_in
        return army


def side_of(region: wire.Region) -> int:
    if region.owner is not None:
        return region.owner
    return UNDEAD if region.node == "tomb" else NEUTRAL
