"""Units as they are shown, gliding after the places that the server has confirmed."""

import math

from clients.desktop.art import bases, palette
from clients.desktop.art.models import ModelName, base_name, rarities, turret_name
from clients.desktop.art.shapes import TILE
from clients.desktop.limits import MAX_GLIDE_TILES
from clients.desktop.scene.frame import BASE_RANK, TURRET_RANK, UNLIT, Frame
from clients.python_bot import Entity, Intent, Kind, View
from clients.python_bot.view import health

UNITS = (Kind.MECH, Kind.ALLY, Kind.HOSTILE)

# The mech goes first, then allies, then enemies, so close together that a turn's animations overlap.
_DELAYS_S: dict[int, float] = {Kind.ALLY: 0.05, Kind.HOSTILE: 0.1}
_QUARTER = math.pi / 2
# A unit is smaller than its tile, so that a crowd has gaps and each shows the colour that it stands on.
_SIZE = 0.82
_GARRISONS = {"own": palette.PARTY, "friendly": palette.PARTY}


def delay_of(entity: Entity | None) -> float:
    return _DELAYS_S.get(entity.kind, 0) if entity else 0


def is_mine(view: View, entity: Entity) -> bool:
    return view.me.id == (entity.owner if entity.kind == Kind.ALLY else entity.id)


def tint_of(view: View, entity: Entity) -> palette.Colour:
    if view.is_hostile(entity):
        return palette.HOSTILE
    if entity.kind == Kind.HOSTILE:
        holding = view.holdings.get(entity.owner)
        return _GARRISONS.get(holding.stance if holding else "", palette.NEUTRAL)
    if is_mine(view, entity):
        return palette.YOURS
    mech = view.entities.get(entity.owner, entity)
    if mech.rival == view.me.id:
        return palette.RIVAL
    return palette.PARTY if mech.party and mech.party == view.me.party else palette.STRANGER


def is_foe(tint: palette.Colour) -> bool:
    return tint in (palette.HOSTILE, palette.RIVAL)


class Actor:
    def __init__(self, entity: Entity, z: float) -> None:
        self.entity = entity
        self.x, self.y, self.z = float(entity.x), float(entity.y), z
        self.goal = entity.x, entity.y
        self.yaw = self.aim = self.facing = math.pi
        self.health = health(entity)
        self.ground = z
        self.moving = self._means_to_step = self._idle = False
        self._health, self._sights = self.health, self.aim
        self.tint = palette.HOSTILE
        self.size = 1.0
        self.flash = self.recoil = self.lunge = 0.0
        self.leaves_at = 0.0
        """A destroyed unit stays until the shot lands."""
        self.acts_next = False
        """Whether it will act in the next turn."""
        self.moves_at_once = 1
        self.top = 1.0
        self.is_rare = False
        self._speed = 100
        self._phase = entity.id % 7 * 0.9
        self._starts_at = self._pace = 0.0
        self._parts: tuple[str | None, str | None] = (None, None)
        self._base: ModelName = ()
        self._turret: ModelName = ()
        self._pad: ModelName = ()
        self._chassis = bases.BY_CLASS["mech"]

    def face(self, x: float, y: float) -> float:
        return math.atan2(x - self.x, self.y - y)

    def head_for(self, goal: tuple[int, int], now: float, turn_s: float) -> None:
        distance = math.dist(goal, (self.x, self.y))
        if not self.moving:
            self._starts_at = now + delay_of(self.entity)
        self.goal, self._pace = goal, max(1, distance) / turn_s
        self.moving = True
        if distance > MAX_GLIDE_TILES:
            self.x, self.y = goal
        elif distance > 0.5:
            self.facing = round(self.face(*goal) / _QUARTER) * _QUARTER

    def sync(self, view: View, my_speed: int) -> None:
        """Take in what the view says. This need not happen in every frame."""
        entity = self.entity
        if self._parts != (entity.base, entity.turret):
            self._choose_models(view)
        target, intent = view.entities.get(entity.target), entity.intent
        self._means_to_step = Intent.NORTH <= intent <= Intent.WEST
        self._idle = intent == Intent.WAIT
        if not self.moving and entity.kind != Kind.MECH:
            if self._means_to_step:
                self.facing = (intent - Intent.NORTH) * _QUARTER
            elif target and not self._idle:
                self.facing = round(self.face(target.x, target.y) / _QUARTER) * _QUARTER
        self._sights = self.face(target.x, target.y) if target else self.facing
        gain = 100 * self._speed / (my_speed * self.moves_at_once)
        self.acts_next = not self._idle and entity.readiness + gain >= 99
        self._health = health(entity)
        self.tint = tint_of(view, entity)
        self._pad = ("square_pad",) if is_foe(self.tint) else ("round_pad",)

    def animate(self, now: float, seconds: float, closing: float) -> None:
        """`closing` is the share of each gap that closes in this frame."""
        if self.moving and now >= self._starts_at:
            east, south = self.goal[0] - self.x, self.goal[1] - self.y
            step, distance = self._pace * seconds, math.hypot(east, south)
            self.moving = step < distance
            self.x, self.y = (
                (self.x + east * step / distance, self.y + south * step / distance)
                if self.moving
                else self.goal
            )
        self.yaw += math.remainder(self.facing - self.yaw, math.tau) * closing
        if self.recoil < 0.03:
            self.aim += math.remainder(self._sights - self.aim, math.tau) * closing
        self._phase += seconds * (24 if self.moving else 13 if self.acts_next else 3)
        self.z += (self.ground - self.z) * closing
        self.health += (self._health - self.health) * closing / 2
        self.size += (1 - self.size) * closing
        fading = 1 - closing * 0.7
        self.flash, self.recoil, self.lunge = self.flash * fading, self.recoil * fading, self.lunge * fading

    def show(self, frame: Frame, grid: float) -> None:
        """`grid` is the number of pixels in a tile. Standing on whole pixels keeps a unit from shimmering."""
        _, deck, altitude, turret_scale = self._chassis
        x, y, size, phase = self.x, self.y, self.size * _SIZE, self._phase
        if self.lunge > 0.01:
            x, y = x + self.lunge * math.sin(self.yaw), y - self.lunge * math.cos(self.yaw)
        x, y, lively = x * grid // 1 / grid, y * grid // 1 / grid, self.moving or self.acts_next
        z = self.z + (altitude + 0.7 + 0.7 * math.sin(phase)) / TILE if lively or altitude else self.z
        stride = 0.14 if lively else 0 if self._idle else 0.05
        spin = frame.time * 20 if altitude else phase
        frame.marks[self._pad] += (self.x, self.y, self.z, 0, *self.tint, 0.8, 1, 0, 0, UNLIT)
        if self._means_to_step and not self.moving:
            frame.mark("arrow", (x, y, self.z), self.tint, 0.95 if self.acts_next else 0.4, 1, self.facing)
        frame.solids[self._base] += (x, y, z, self.yaw, *self.tint, BASE_RANK, size, spin, stride, self.flash)
        if self._turret:
            if self.recoil > 0.01:
                x, y = x - self.recoil * math.sin(self.aim), y + self.recoil * math.cos(self.aim)
            z, scale = z + size * deck / TILE, size * turret_scale
            frame.solids[self._turret] += (x, y, z, self.aim, 1, 1, 1, TURRET_RANK, scale, 0, 0, self.flash)

    def _choose_models(self, view: View) -> None:
        base, turret = self._parts = self.entity.base, self.entity.turret
        row = view.content("bases", base)
        self._speed, self.moves_at_once = row["speed"], row["moves_at_once"]
        self._base, self._turret = base_name(view, base), turret_name(view, turret) if turret else ()
        self.is_rare = bool(rarities(view, base, turret))
        self._chassis = bases.chassis(*self._base[1:])
        self.top = (self._chassis.altitude + _SIZE * (self._chassis.deck + 4)) / TILE
