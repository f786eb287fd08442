"""What must hold between a boss's phases."""

from collections.abc import Iterator

from shard.content_files import Problem
from shard.games.greed.content.schema import Content
from shard.games.greed.content.schema.bosses import Phase


def boss_problems(content: Content) -> Iterator[Problem]:
    for key, boss in content.bosses.enemies.items() if content.bosses else ():
        for index, phase in enumerate(boss.phases):
            where = f"bosses.enemies.{key}.phases.{index}"
            if index == 0 and phase.from_percent != 100:
                yield Problem(f"{where}.from_percent", "must be 100 for the first phase")
            if index > 0 and phase.from_percent >= boss.phases[index - 1].from_percent:
                yield Problem(f"{where}.from_percent", "must be below that of the phase before")
            yield from _phase_problems(content, where, phase)


def _phase_problems(content: Content, where: str, phase: Phase) -> Iterator[Problem]:
    turret = content.turrets[phase.turret]
    if turret.repairs or turret.explodes:
        yield Problem(f"{where}.turret", "must be one that shoots")
    if phase.powerup and content.items[phase.powerup].lasts == "once":
        yield Problem(f"{where}.powerup", "must be an item that lasts")
    if (barrage := phase.barrage) and barrage.shape == "diamond" and barrage.turns <= barrage.radius:
        yield Problem(f"{where}.barrage.turns", "must be above the radius, or no mech could step clear")
