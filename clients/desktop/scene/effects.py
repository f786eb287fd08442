"""Shots, sparks, explosions and rising words. They only decorate, so nothing waits for them."""

import heapq
import itertools
import math
import random
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from clients.desktop.art import palette as p
from clients.desktop.art.shapes import Point
from clients.desktop.art.turrets import VOLLEYS, shot_colour
from clients.desktop.limits import MAX_CAPTIONS, MAX_SPARKS
from clients.desktop.scene.frame import Frame

CAPTION_S = 1.0
SHOT_S = 0.14


class Spark(NamedTuple):
    model: str
    start: Point
    offset: Point
    arc: float
    born: float
    life: float
    colours: tuple[p.Colour, ...]
    size: float
    shrinks: bool = True


class Caption(NamedTuple):
    text: str
    at: Point
    colour: p.Colour
    born: float


class Effects:
    def __init__(self) -> None:
        self.now = 0.0
        self.captions: deque[Caption] = deque(maxlen=MAX_CAPTIONS)
        self._sparks: deque[Spark] = deque(maxlen=MAX_SPARKS)
        self._due: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()

    def after(self, seconds: float, action: Callable[[], object]) -> None:
        heapq.heappush(self._due, (self.now + seconds, next(self._order), action))

    def update(self, now: float) -> None:
        self.now = now
        while self._due and self._due[0][0] <= now:
            heapq.heappop(self._due)[2]()
        while self.captions and self.captions[0].born + CAPTION_S < now:
            self.captions.popleft()
        while self._sparks and self._sparks[0].born + self._sparks[0].life < now:
            self._sparks.popleft()

    def caption(self, text: str, at: Point, colour: p.Colour) -> None:
        crowd = sum(
            math.dist(each.at[:2], at[:2]) < 0.6 and self.now - each.born < 0.15 for each in self.captions
        )
        self.captions.append(Caption(text, (at[0], at[1], at[2] + 0.6 * crowd), colour, self.now))

    def shoot(self, start: Point, end: Point, turret_class: str) -> None:
        offset, colour = _between(start, end), shot_colour(turret_class)
        if turret_class in ("laser", "tool"):
            steps = max(1, round(7 * math.dist(start, end)))
            for step in range(steps):
                at = _along(start, offset, step / steps)
                self._sparks.append(Spark("spark", at, (0, 0, 0), 0, self.now, 0.3, (p.WHITE, colour), 0.2))
            return
        count, size, arc = VOLLEYS.get(turret_class, (1, 0.24, 0))
        for index in range(count):
            born = self.now + 0.025 * index
            self._sparks.append(Spark("spark", start, offset, arc, born, SHOT_S, (colour,), size, False))
        muzzle = _along(start, offset, 0.6 / max(1, math.dist(start, end)))
        self._sparks.append(Spark("ball", muzzle, (0, 0, 0), 0, self.now, 0.12, (p.WHITE, p.GOLD), 0.4))

    def toss(self, start: Point, end: Point, colour: p.Colour) -> None:
        for index in range(4):
            born = self.now + 0.02 * index
            self._sparks.append(
                Spark("ball", start, _between(start, end), 0.8, born, 0.16, (colour,), 0.3, False)
            )

    def scatter(self, at: Point, colours: tuple[p.Colour, ...], count: int, rise: float = 0) -> None:
        for _ in range(count):
            angle, reach = random.uniform(0, math.tau), random.uniform(0.4, 0.9)
            offset = reach * math.cos(angle), reach * math.sin(angle), rise
            self._sparks.append(
                Spark("spark", at, offset, 0.5, self.now, random.uniform(0.3, 0.55), colours, 0.17)
            )

    def explode(self, at: Point) -> None:
        fire = (p.GOLD, p.ORANGE, p.RED, p.SLATE, p.IRON)
        for index in range(8):
            offset = random.uniform(-0.45, 0.45), random.uniform(-0.45, 0.45), random.uniform(0.1, 0.7)
            life, size = random.uniform(0.35, 0.6), random.uniform(0.25, 0.5)
            self._sparks.append(
                Spark("ball", at, offset, 0, self.now + 0.01 * index, life, fire[index % 3 :], size)
            )
        self._sparks.append(Spark("ball", at, (0, 0, 0.5), 0, self.now, 0.2, (p.GOLD, p.ORANGE), 0.6))
        self.scatter(at, (p.GOLD, p.NIGHT), 6, -0.3)

    def show(self, frame: Frame) -> None:
        for model, start, offset, arc, born, life, colours, size, shrinks in self._sparks:
            if 0 <= (share := (self.now - born) / life) < 1:
                x, y, z = _along(start, offset, math.sqrt(share) if shrinks else share)
                scale = size * (1 - share * share) if shrinks else size
                z += 4 * arc * share * (1 - share)
                frame.glow(model, (x, y, z), colours[int(share * len(colours))], scale)


def _between(start: Point, end: Point) -> Point:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def _along(start: Point, offset: Point, share: float) -> Point:
    return start[0] + offset[0] * share, start[1] + offset[1] * share, start[2] + offset[2] * share
