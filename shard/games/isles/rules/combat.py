"""The arithmetic of a fight, which battles and their forecasts share."""

from typing import NamedTuple

from protocol import isles as wire
from shard.games.isles.content.schema import Content, Perks
from shard.games.isles.rules.state import Army, Region

Ground = Region | wire.Region


class Combatant(NamedTuple):
    attack: int
    initiative: int
    perks: Perks
    is_wicked: bool
    """Red or undead."""
    holds_castle: bool


def combatant(content: Content, army: Army, holds_castle: bool) -> Combatant:
    perks = army.perks(content)
    race = content.races.get(army.race)
    is_wicked = race is None or race.sphere == "red"
    return Combatant(army.attack, army.initiative + perks.initiative, perks, is_wicked, holds_castle)


def castle_defence(
    content: Content, ground: Ground, is_fortified: bool = True, is_wicked: bool = False
) -> int:
    if ground.race is None:
        return 0
    combat, castle = content.combat, content.races[ground.race].castle
    defence = combat.castle_defence + castle.defence + (castle.smite_defence if is_wicked else 0)
    if is_fortified:
        defence += combat.level_defence * ground.level + combat.works_defence * ground.works
    return min(combat.max_defence, defence * castle.defence_share // 100)


def blow(content: Content, striker: Combatant, struck: Combatant, ground: Ground | None) -> int:
    """The damage of one hit. There is no ground on a bridge."""
    perks = striker.perks
    percent = 100 + perks.attack_percent
    defence = struck.perks.defence
    if ground is None:
        percent += perks.bridge_attack_percent
    else:
        if ground.land == "lava":
            percent += perks.lava_attack_percent
        if ground.race and striker.holds_castle:
            percent += content.races[ground.race].castle.attack_percent
        if ground.race and struck.holds_castle:
            is_fortified = not (perks.ignores_fortification or struck.perks.shuns_fortification)
            defence += struck.perks.castle_defence
            defence += castle_defence(content, ground, is_fortified, striker.is_wicked)
    if struck.is_wicked:
        percent += perks.smite_percent
    return max(1, striker.attack * percent * (100 - min(defence, content.combat.max_defence)) // 10_000)


def trade_blows(
    first_health: int, first_blow: int, second_health: int, second_blow: int, limit: int | None = None
) -> tuple[int, int, int]:
    """The health that each is left with, and the number of exchanges."""
    exchanges = min(-(-second_health // first_blow), -(-first_health // second_blow))
    exchanges = min(exchanges, limit or exchanges)
    first_left = max(0, first_health - exchanges * second_blow)
    second_left = max(0, second_health - exchanges * first_blow)
    return (first_left if first_left or second_left else 1), second_left, exchanges


def speed(content: Content, perks: Perks, is_winter: bool) -> int:
    """In hundredths of a normal turn's march."""
    pace = max(10, 100 + perks.speed_percent)
    return max(1, pace * content.winter.speed_percent // 100) if is_winter and not perks.snowborn else pace
