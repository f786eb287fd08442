"""Fights, and the captures that follow them."""

from collections.abc import Callable

from protocol.isles import Battle, Fighter
from shard.games.isles.rules.armies import grow_horde
from shard.games.isles.rules.board_view import owner_of
from shard.games.isles.rules.combat import blow, combatant, trade_blows
from shard.games.isles.rules.state import NEUTRAL, UNDEAD, Army, Region, standing_by_region
from shard.games.isles.rules.turn import Turn


def fight(
    turn: Turn, one: Army, other: Army, ground: Region | None, where: str, is_siege: bool = True,
    limit: int | None = None,
) -> None:  # fmt: skip
    """To the death, or for `limit` exchanges. Only those who fight are told, as others may not see them."""
    content, dice = turn.content, turn.dice
    holder = ground.side if ground and is_siege else None
    sides = []
    for army in dice.shuffled((one, other)):
        stats = combatant(content, army, army.side == holder)
        sides.append((stats.initiative + (dice.die() if turn.world.settings.dice else 0), army, stats))
    sides.sort(key=lambda side: -side[0])
    (first_roll, first, first_stats), (second_roll, second, second_stats) = sides
    first_blow = blow(content, first_stats, second_stats, ground)
    second_blow = blow(content, second_stats, first_stats, ground)
    first_left, second_left, exchanges = trade_blows(
        first.health, first_blow, second.health, second_blow, limit
    )
    battle = Battle(
        first=_fighter(first, first_roll, first_left, first_blow),
        second=_fighter(second, second_roll, second_left, second_blow),
        exchanges=exchanges,
    )
    first.health, second.health = first_left, second_left
    winner, loser = (one, other) if one.health else (other, one)
    text = (
        f"{turn.title(winner)} {'brawled with' if loser.health else 'destroyed'} {turn.title(loser)} {where}."
    )
    turn.report([one.side, other.side], "battle", text, ground.id if ground else one.at, battle)
    if not loser.health:
        turn.destroy(loser, winner)
        perks = winner.perks(content)
        if winner.side == UNDEAD:
            grow_horde(content, winner, loser.max_health * perks.convert_percent // 100)
        else:
            winner.xp += loser.max_health * (100 + perks.xp_percent) // 100


def _fighter(army: Army, roll: int, health_after: int, damage: int) -> Fighter:
    return Fighter(
        owner=owner_of(army.side),
        race=army.race,
        initiative=roll,
        health_before=army.health,
        health_after=health_after,
        damage=damage,
    )


def fight_in_pairs(
    turn: Turn, armies: list[Army], ground: Region | None, where: str, meet: Callable[[Army, Army], bool]
) -> None:
    """In rounds: the quickest takes on the quickest enemy that it meets, then the next two, and so on."""
    armies = sorted(
        armies, key=lambda army: (-army.initiative - army.perks(turn.content).initiative, army.id)
    )
    has_fought = True
    while has_fought:
        has_fought = False
        waiting = [army for army in armies if army.health]
        while waiting:
            army = waiting.pop(0)
            if foe := next((foe for foe in waiting if foe.side != army.side and meet(army, foe)), None):
                waiting.remove(foe)
                fight(turn, army, foe, ground, where)
                has_fought = True


def fight_at_castles(turn: Turn) -> None:
    for region, armies in _armies_by_region(turn):
        if len({army.side for army in armies}) > 1:
            fight_in_pairs(turn, armies, region, f"at {region.name}", lambda one, other: True)


def capture(turn: Turn) -> None:
    for region, armies in _armies_by_region(turn):
        leader = max(armies, key=lambda army: (army.xp, army.health))
        if leader.side >= 0 and region.artifacts:
            turn.give(leader, region.artifacts)
            region.artifacts = ()
        if leader.side in (region.side, NEUTRAL) or region.node == "empty":
            continue
        region.upgrade_in = 0
        if leader.side == UNDEAD:
            region.node, region.side, region.race, region.land = "tomb", UNDEAD, None, "waste"
            region.tiles, region.level, region.works, region.effects = (), 1, 0, {}
            turn.report_to_witnesses(region, "undead", f"The undead turned {region.name} into a tomb.")
        elif region.node == "tomb":
            region.node, region.side = "empty", NEUTRAL
            turn.report_to_witnesses(
                region, "capture", f"{{{leader.side}}} destroyed the tomb of {region.name}."
            )
        else:
            loser = f" from {{{region.side}}}" if region.side >= 0 else ""
            region.side = leader.side
            turn.report_to_witnesses(region, "capture", f"{{{leader.side}}} took {region.name}{loser}.")
            if plunder := max(army.perks(turn.content).plunder for army in armies):
                turn.pay(leader.side, {"gold": plunder})
                turn.report([leader.side], "income", f"You plundered {plunder} gold.", region.id)


def _armies_by_region(turn: Turn) -> list[tuple[Region, list[Army]]]:
    standing = standing_by_region(turn.world.armies.values())
    return [(turn.world.regions[index], standing[index]) for index in sorted(standing)]
