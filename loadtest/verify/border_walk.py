"""A cheap way to play that keeps a bot crossing and fighting around one spot."""

import random

from clients.python_bot import Entity, Kind, View
from clients.python_bot.actions import DirectionName
from clients.python_bot.navigation import DIRECTIONS

RANDOM_STEP_CHANCE = 0.35
CHASE_RADIUS = 4


def choose_direction(view: View, spot: tuple[int, int], rng: random.Random) -> DirectionName:
    me = view.me
    if rng.random() < RANDOM_STEP_CHANCE:
        return rng.choice(DIRECTIONS)
    prey = [
        (abs(each.x - me.x) + abs(each.y - me.y), each.x, each.y)
        for each in view.entities.values()
        if each.kind in (Kind.HOSTILE, Kind.LOOT)
    ]
    distance, x, y = min(prey, default=(CHASE_RADIUS + 1, 0, 0))
    if distance > CHASE_RADIUS:
        x, y = spot
    return direction_to(me, x, y)


def direction_to(me: Entity, x: int, y: int) -> DirectionName:
    if abs(x - me.x) > abs(y - me.y):
        return "east" if x > me.x else "west"
    return "south" if y > me.y else "north"
