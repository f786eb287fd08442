"""Units as they are shown, gliding after the places that the server has confirmed."""

import math
from collections.abc import Callable

from clients.desktop.art import bases, palette
from clients.desktop.art.models import ModelName, base_name, turret_name
from clients.desktop.art.shapes import TILE
from clients.desktop.render.camera import ease, turn_towards
from clients.desktop.scene.frame import BASE_RANK, TURRET_RANK, Frame
from clients.python_bot import Entity, Intent, Kind, View

OFFSETS = ((0, -1), (1, 0), (0, 1), (-1, 0))
UNITS = (Kind.MECH, Kind.ALLY, Kind.HOSTILE)

# The mech goes first, then allies, then enemies, so close together that a turn's animations overlap.
_DELAYS_S = {Kind.ALLY: 0.05, Kind.HOSTILE: 0.1}
_LONGEST_GLIDE = 10


def delay_of(entity: Entity | None) -> float:
    return _DELAYS_S.get(Kind(entity.kind), 0) if entity and entity.kind in UNITS else 0


def is_mine(view: View, entity: Entity) -> bool:
    return view.me.id == (entity.owner if entity.kind == Kind.ALLY else entity.id)


def tint_of(view: View, entity: Entity) -> palette.Colour:
    if entity.kind == Kind.HOSTILE:
        return palette.HOSTILE
    if is_mine(view, entity):
        return palette.YOURS
    mech = view.entities.get(entity.owner, entity)
    if mech.rival == view.me.id:
        return palette.ORANGE
    return palette.PARTY if mech.party and mech.party == view.me.party else palette.STRANGER


class Actor:
    def __init__(self, entity: Entity, z: float) -> None:
        self.entity = entity
        self.x, self.y, self.z = float(entity.x), float(entity.y), z
        self.goal = entity.x, entity.y
        self.yaw = self.aim = self.facing = math.pi
        self.health = entity.hp / max(1, entity.max_hp)
        self.tint = palette.HOSTILE
        self.size = 1.0
        self.flash = self.recoil = self.lunge = 0.0
        self.leaves_at = 0.0
        """A destroyed unit stays until the shot lands."""
        self.eager = False
        """Whether it will act in the next turn."""
        self.moves_at_once = 1
        self.top = 1.0
        self._speed = 100
        self._phase = entity.id % 7 * 0.9
        self._starts_at = self._pace = 0.0
        self._parts: tuple[str | None, str | None] = (None, None)
        self._base: ModelName = ()
        self._turret: ModelName = ()
        self._chassis = bases.BY_CLASS["mech"]

    @property
    def moving(self) -> bool:
        return (self.x, self.y) != self.goal

    def face(self, x: float, y: float) -> float:
        return math.atan2(x - self.x, self.y - y)

    def head_for(self, goal: tuple[int, int], now: float, turn_s: float) -> None:
        distance = math.dist(goal, (self.x, self.y))
        if not self.moving:
            self._starts_at = now + delay_of(self.entity)
        self.goal, self._pace = goal, max(1, distance) / turn_s
        if distance > _LONGEST_GLIDE:
            self.x, self.y = goal
        elif distance > 0.5:
            self.facing = round(self.face(*goal) / (math.pi / 2)) * math.pi / 2

    def update(self, view: View, ground: float, now: float, seconds: float, my_speed: int) -> None:
        entity = self.entity
        if self._parts != (entity.base, entity.turret):
            self._dress(view)
        if self.moving and now >= self._starts_at:
            share = self._pace * seconds / math.dist(self.goal, (self.x, self.y))
            self.x, self.y = (
                (self.x + (self.goal[0] - self.x) * share, self.y + (self.goal[1] - self.y) * share)
                if share < 1
                else self.goal
            )
        target = view.entities.get(entity.target)
        if not self.moving and entity.kind != Kind.MECH:
            if Intent.NORTH <= entity.intent <= Intent.WEST:
                self.facing = (entity.intent - Intent.NORTH) * math.pi / 2
            elif entity.intent != Intent.WAIT and target:
                self.facing = round(self.face(target.x, target.y) / (math.pi / 2)) * math.pi / 2
        self.yaw = turn_towards(self.yaw, self.facing, 22, seconds)
        if self.recoil < 0.05:
            self.aim = turn_towards(
                self.aim, self.face(target.x, target.y) if target else self.facing, 16, seconds
            )
        gain = 100 * self._speed / (my_speed * self.moves_at_once)
        self.eager = entity.intent != Intent.WAIT and entity.readiness + gain >= 99
        self._phase += seconds * (24 if self.moving else 13 if self.eager else 3)
        self.z = ease(self.z, ground, 18, seconds)
        self.health = ease(self.health, entity.hp / max(1, entity.max_hp), 9, seconds)
        fading = math.exp(-11 * seconds)
        self.flash, self.recoil, self.lunge = self.flash * fading, self.recoil * fading, self.lunge * fading
        self.size = 1 + (self.size - 1) * fading
        self.tint = tint_of(view, entity)

    def show(self, frame: Frame, snap: Callable[[float], float]) -> None:
        chassis, size, phase = self._chassis, self.size, self._phase
        x, y = self.x + self.lunge * math.sin(self.yaw), self.y - self.lunge * math.cos(self.yaw)
        lively = self.moving or self.eager
        lift = chassis.altitude + (0.7 + 0.7 * math.sin(phase) if lively or chassis.altitude else 0)
        x, y, z = snap(x), snap(y), self.z + lift / TILE
        stride = 0.14 if lively else 0.05 if self.entity.intent != Intent.WAIT else 0
        spin = frame.time * 20 if chassis.altitude else phase
        frame.mark(
            "disc", (x + 0.05, y + 0.05, self.z), palette.INK, 0.32, 0.75 if chassis.altitude else 1.05
        )
        frame.solids[self._base] += (x, y, z, self.yaw, *self.tint, BASE_RANK, size, spin, stride, self.flash)
        if self._turret:
            at = x - self.recoil * math.sin(self.aim), y + self.recoil * math.cos(self.aim)
            pose = size * chassis.turret_scale, 0, 0, self.flash
            frame.solids[self._turret] += (
                *at,
                z + size * chassis.deck / TILE,
                self.aim,
                1,
                1,
                1,
                TURRET_RANK,
                *pose,
            )
        if Intent.NORTH <= self.entity.intent <= Intent.WEST and not self.moving:
            frame.mark("arrow", (x, y, self.z), self.tint, 0.95 if self.eager else 0.4, yaw=self.facing)

    def _dress(self, view: View) -> None:
        base, turret = self._parts = self.entity.base, self.entity.turret
        row = view.content("bases", base)
        self._speed, self.moves_at_once = row["speed"], row["moves_at_once"]
        self._base, self._turret = base_name(view, base), turret_name(view, turret) if turret else ()
        self._chassis = bases.chassis(*self._base[1:])
        self.top = (self._chassis.altitude + self._chassis.deck + 4) / TILE
