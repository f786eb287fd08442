"""Finding a way over the part of the world that is in view."""

from collections import deque
from collections.abc import Collection

from clients.python_bot.actions import DirectionName
from clients.python_bot.view import View
from protocol.greed import Kind
from protocol.view import OFFSETS as OFFSETS

DIRECTIONS: tuple[DirectionName, ...] = ("north", "east", "south", "west")

Place = tuple[int, int]


class Navigator:
    """A guess at where the player's mech can go, good for one turn. The server has the last word."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._start = view.me.x, view.me.y
        self._base = view.content("bases", view.me.base)
        self._taken = {(each.x, each.y) for each in view.entities.values() if each.kind != Kind.LOOT}

    def open_directions(self) -> list[DirectionName]:
        return [name for name, place in _neighbours(self._start) if self._can_step(self._start, place)]

    def step_towards(self, goals: Collection[Place]) -> DirectionName | None:
        """The first step of a shortest way to bump into, or step on, any of `goals`."""
        radius = self._view.catalog["view_radius"]
        queue: deque[tuple[Place, DirectionName | None]] = deque([(self._start, None)] if goals else [])
        visited = {self._start}
        while queue:
            here, first = queue.popleft()
            for name, place in _neighbours(here):
                if (
                    place in visited
                    or max(abs(place[0] - self._start[0]), abs(place[1] - self._start[1])) > radius
                ):
                    continue
                can_step = self._can_step(here, place)
                if place in goals and (can_step or place in self._taken):
                    return first or name
                if can_step:
                    visited.add(place)
                    queue.append((place, first or name))
        return None

    def _can_step(self, start: Place, end: Place) -> bool:
        here, there = self._view.tile(*start), self._view.tile(*end)
        return (
            here is not None
            and there is not None
            and end not in self._taken
            and there.surface in self._base["crosses"]
            and abs(there.height - here.height) <= self._base["climb"]
        )


def steps(first: Place, second: Place) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def places_in_reach(view: View, start: Place) -> list[Place]:
    """Where the mech could deploy from `start`, nearest first, were the tiles free and fit."""
    barriers = {
        (each.x, each.y)
        for each in view.entities.values()
        if each.kind == Kind.TRIGGER
        or (each.kind == Kind.HOSTILE and not each.turret and view.content("bases", each.base)["fixed"])
    }
    reached, edge = [start], [start]
    for _ in range(view.me.reach):
        beyond = dict.fromkeys(place for here in edge for _, place in _neighbours(here))
        edge = [
            place
            for place in beyond
            if place not in reached and (tile := view.tile(*place)) and tile.surface != "solid"
        ]
        reached += edge
        edge = [place for place in edge if place not in barriers]
    return reached[1:]


def _neighbours(place: Place) -> list[tuple[DirectionName, Place]]:
    return [
        (name, (place[0] + dx, place[1] + dy)) for name, (dx, dy) in zip(DIRECTIONS, OFFSETS, strict=True)
    ]
