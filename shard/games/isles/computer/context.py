"""What the parts of a computer player share while it chooses its orders."""

from typing import Any

from protocol.isles import Board, Order, Settings
from shard.games.isles.content import Content
from shard.games.isles.rules.combat import blow, combatant
from shard.games.isles.rules.draft import Draft
from shard.games.isles.rules.known_board import KnownBoard
from shard.games.isles.rules.orders import IllegalOrder
from shard.games.isles.rules.state import NEUTRAL, Army


class ComputerContext:
    def __init__(self, content: Content, settings: Settings, board: Board) -> None:
        self.content = content
        self.known = KnownBoard(content, settings, board)
        self.draft = Draft(self.known)
        self.battles: list[tuple[list[Army], list[Army]]] = []
        """The battles that it expects this turn: its own armies, and their foes."""
        self.threats: dict[int, list[Army]] = {}
        """For each of its castles, the foes that are there, on their way or next door."""
        own = {castle.id for castle in self.known.castles}
        for foe in self.known.foes:
            if foe.side != NEUTRAL:
                goals = [foe.at, *self.known.roads[foe.at]] if foe.to is None else [foe.to]
                for goal in own.intersection(goals):
                    self.threats.setdefault(goal, []).append(foe)

    def order(self, kind: Any, **fields: Any) -> bool:
        """Gives the order if it is legal."""
        try:
            self.draft.add(Order(kind=kind, **fields))
        except IllegalOrder:
            return False
        return True

    def advantage(self, own: list[Army], foes: list[Army], region: int | None) -> int:
        """Its strength as a percentage of theirs, in a battle at that region or on a bridge.

        Armies fight in pairs, so a side is worth the sum of each army's health times its blow.
        """
        if not foes or not own:
            return 1000 if own else 0
        content = self.content
        ground = None if region is None else self.known.regions.get(region)
        is_ours = ground is not None and ground.owner == self.known.seat
        ours = [(combatant(content, army, is_ours), army.health) for army in own]
        theirs = [
            (combatant(content, a, a.at == region and self.known.holds_castle(a)), a.health) for a in foes
        ]
        our_best, their_best = (max(side, key=lambda pair: pair[1])[0] for side in (ours, theirs))
        dealt = sum(health * blow(content, stats, their_best, ground) for stats, health in ours)
        taken = sum(health * blow(content, stats, our_best, ground) for stats, health in theirs)
        return min(1000, 100 * dealt // taken)


def might(army: Army) -> int:
    return army.health * army.attack
