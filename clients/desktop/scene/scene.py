"""Follows the view from frame to frame, and turns its events into things to see and hear."""

import math
from collections import defaultdict
from collections.abc import Callable, Set

from clients.desktop.art import palette as p
from clients.desktop.art.models import ModelName, base_name
from clients.desktop.art.props import coat_of
from clients.desktop.art.shapes import Point
from clients.desktop.limits import MAX_GLIDE_TILES
from clients.desktop.render.camera import Camera
from clients.desktop.scene.actors import UNITS, Actor, delay_of
from clients.desktop.scene.banners import Banners
from clients.desktop.scene.blows import Blows
from clients.desktop.scene.effects import SHOT_S, Effects
from clients.desktop.scene.frame import BASE_RANK, Frame, Layer
from clients.desktop.scene.land import Land
from clients.desktop.scene.places import STANCE_COLOURS, holding_of
from clients.desktop.scene.threats import combatants, covered_tiles
from clients.python_bot import Entity, EventKind, GameEvent, Kind, View, enemies, gun_range, notices, turn_ms
from clients.python_bot.navigation import OFFSETS, Place

_EARSHOT = 14
_FRAMES_PER_SYNC = 5
_SURVEY_S = 0.1


class Scene:
    def __init__(self, view: View, play: Callable[[str, float], None]) -> None:
        self.view = view
        self.camera = Camera()
        self.land = Land(view)
        self.effects = Effects()
        self.blows = Blows()
        self.banners = Banners()
        self.voice: tuple[notices.Voice, float] | None = None
        """What a boss said last, and when."""
        self.actors: dict[int, Actor] = {}
        self.fixtures: list[Entity] = []
        """The triggers and the loot."""
        self.mechs: list[Entity] = []
        self.foes: list[Entity] = []
        """The nearest first."""
        self.fight: list[Point] = []
        """The places of those in a fight with the player."""
        self.framed: list[Place] = []
        """What a panel wants on the screen."""
        self._threat_marks: Layer = defaultdict(list)
        self._ranges: dict[tuple[str | None, ...], tuple[int, int]] = {}
        self._surveyed: object = None
        self._surveyed_at = -math.inf
        self._play, self._catalog = play, view.catalog
        self._frames, self._my_speed = 0, 100

    def ground(self, x: float, y: float, lift: float = 0) -> Point:
        return x, y, self.land.level(round(x), round(y)) * self.camera.level_height + lift

    def update(self, now: float, seconds: float, my_place: Place, heading: Place) -> None:
        view, actors, mech = self.view, self.actors, self.view.me
        if view.catalog is not self._catalog:
            if view.catalog != self._catalog:  # The world came back with other content.
                self.land = Land(view)
                actors.clear()
                self._ranges.clear()
            self._catalog = view.catalog
        self.land.update()
        self.effects.update(now)
        turn_s = view.catalog["turn_ms"] / 1000
        self.blows.update(now, turn_s)
        self._my_speed = view.content("bases", mech.base)["speed"]
        self.fixtures = []
        self._frames += 1
        for index, entity in enumerate(view.entities.values(), self._frames):
            if entity.kind not in UNITS:
                self.fixtures.append(entity)
                continue
            actor = self._actor(entity)
            if (goal := my_place if entity is mech else (entity.x, entity.y)) != actor.goal:
                if entity is mech and math.dist(goal, actor.goal) > MAX_GLIDE_TILES:
                    self.blows, self.voice, self._surveyed_at = Blows(), None, -math.inf
                actor.head_for(goal, now, turn_ms(view, actor.goal) / 1000 if entity is mech else turn_s)
                actor.ground = self.ground(*goal)[2]
            if index % _FRAMES_PER_SYNC == 0 or entity is mech:
                actor.sync(view, self._my_speed)
                actor.ground = self.ground(*goal)[2]
        for key in actors.keys() - view.entities.keys():
            if actors[key].leaves_at <= now:
                del actors[key]
        closing = 1 - math.exp(-18 * seconds)
        for actor in actors.values():
            actor.animate(now, seconds, closing)
        if now - self._surveyed_at >= _SURVEY_S:
            self._surveyed_at = now
            self.land.learn_villages(self.fixtures)
            self._survey()
        me = actors[mech.id]
        shown = [self.ground(*each) for each in self.framed]
        if not (shown or self.camera.is_zoomed_in):
            shown = self.fight
        self.camera.follow(me.x, me.y, me.z, heading, seconds, shown)

    def _survey(self) -> None:
        """Find the foes, what they threaten, and those that the camera must show."""
        view = self.view
        units = [(each.entity, each.tint) for key, each in self.actors.items() if key in view.entities]
        guns = [
            (each.id, each.x, each.y, each.target, each.turret, each.powerup, tint) for each, tint in units
        ]
        if (state := (self.camera.slanted, self.land.revision, guns)) == self._surveyed:
            return
        self._surveyed, marks = state, Frame(0, (0, 0, 0), [], {})
        self.mechs, self.foes = [each for each, _ in units if each.kind == Kind.MECH], enemies(view)
        ranges = [(each, *self._range_of(each)) for each in self.foes]
        self.fight = [self.ground(each.x, each.y) for each in combatants(view, ranges)]
        self.outline(marks, covered_tiles(view, ranges), p.HOSTILE, "dot", 0.5)
        self._threat_marks = marks.marks

    def _range_of(self, foe: Entity) -> tuple[int, int]:
        if (parts := (foe.base, foe.turret, foe.powerup)) not in self._ranges:
            self._ranges[parts] = gun_range(self.view, foe)
        return self._ranges[parts]

    def outline(
        self, frame: Frame, places: Set[Place], colour: p.Colour, filling: str, opacity: float
    ) -> None:
        """Mark an area of the ground, with a line round it. A dot under a unit would not be seen."""
        taken = {each.goal for each in self.actors.values()} if filling == "dot" else ()
        for x, y in places:
            at = self.ground(x, y)
            if (x, y) not in taken:
                frame.mark(filling, at, colour, opacity)
            for side, (east, south) in enumerate(OFFSETS):
                if (x + east, y + south) not in places:
                    frame.mark("edge", at, colour, 0.75, 1, side * math.pi / 2)

    def frame(self) -> Frame:
        me = self.actors[self.view.me.id]
        sight = me.x, me.y, self.view.catalog["view_radius"]
        frame = Frame(self.effects.now, sight, self.land.patches, self.land.scenery(self.camera))
        frame.marks |= {name: floats.copy() for name, floats in self._threat_marks.items()}
        grid = self.camera.grid
        for actor in self.actors.values():
            actor.show(frame, grid)
        for entity in self.fixtures:
            self._show_fixture(frame, entity)
        self.effects.show(frame)
        return frame

    def on_event(self, event: GameEvent) -> None:
        kind, source, target, amount = event
        if target is None:
            return
        effects, delay = self.effects, delay_of(source)
        # The view has moved on: a destroyed mech is already in a village. Its actor is still here.
        victim = self.actors.get(target.id)
        far = victim and math.dist(victim.goal, (target.x, target.y)) > MAX_GLIDE_TILES
        at = self.ground(*(victim.goal if victim and far else (target.x, target.y)), 0.5)
        match kind:
            case EventKind.HIT | EventKind.REPAIRED:
                if source and source.kind in UNITS and source is not target:
                    effects.after(delay, lambda: self._fire(source, at))
                effects.after(delay + SHOT_S, lambda: self._strike(kind, target, at))
                if target.kind in UNITS and not far:
                    shooter = self._actor(source) if source and source.kind in UNITS else None
                    change = -amount if kind == EventKind.HIT else amount
                    self.blows.add(shooter, self._actor(target), change, delay + SHOT_S)
            case EventKind.DESTROYED:
                self.blows.mark_fatal(target.id)
                if victim:
                    victim.leaves_at = effects.now + delay + SHOT_S
                effects.after(delay + SHOT_S, lambda: self._blow_up(at))
            case EventKind.DEPLOYED | EventKind.COLLECTED:
                if source:
                    effects.toss(self.ground(source.x, source.y, 0.6), at, p.FROST)
                if kind == EventKind.DEPLOYED and target.kind in UNITS and target.id in self.view.entities:
                    self._actor(target).size = 0.1
                self._announce("", at, p.FROST, "deploy" if kind == EventKind.DEPLOYED else "collect")
            case EventKind.PICKED_UP:
                self._announce(f"+{amount} ¤" if amount else "", at, p.GOLD, "coin")
            case EventKind.POWERED if 0 < amount <= len(self.view.catalog["items"]):
                self._announce(self.view.catalog["items"][amount - 1]["name"], at, p.VIOLET, "power")
            case EventKind.LEVELLED:
                self._announce("" if target is self.view.me else f"Level {amount}!", at, p.GOLD, "level")
            case EventKind.SWITCHED:
                self._announce("", at, p.WHITE, "switch")

    def _actor(self, entity: Entity) -> Actor:
        if (actor := self.actors.get(entity.id)) is None:
            actor = self.actors[entity.id] = Actor(entity, self.ground(entity.x, entity.y)[2])
            actor.sync(self.view, self._my_speed)
        actor.entity = entity
        return actor

    def _sound(self, name: str, at: Point) -> None:
        self._play(name, 1 - math.dist(at[:2], (self.camera.x, self.camera.y)) / _EARSHOT)

    def _announce(self, text: str, at: Point, colour: p.Colour, sound: str) -> None:
        if text:
            self.effects.caption(text, at, colour)
        self.effects.scatter(at, (p.WHITE, colour), 8, rise=0.5)
        self._sound(sound, at)

    def _fire(self, source: Entity, at: Point) -> None:
        turret_class = self.view.content("turrets", source.turret)["class"] if source.turret else ""
        start = self.ground(source.x, source.y, 0.5)
        if actor := self.actors.get(source.id):
            actor.aim, actor.recoil = actor.face(*at[:2]), 0.2
            start = actor.x, actor.y, actor.z + actor.top - 0.2
        self.effects.shoot(start, at, turret_class)
        self._sound(turret_class, start)

    def _strike(self, kind: int, target: Entity, at: Point) -> None:
        if kind == EventKind.REPAIRED:
            self._announce("", at, p.MINT, "power")
            return
        self.effects.scatter(at, (p.WHITE, p.GOLD, p.ORANGE), 1)
        if actor := self.actors.get(target.id):
            actor.flash = 0.4

    def _blow_up(self, at: Point) -> None:
        self.effects.explode(at)
        self._sound("explosion", at)

    def _show_fixture(self, frame: Frame, entity: Entity) -> None:
        at = self.ground(entity.x, entity.y)
        # Each turns its front to the camera, in quarter turns.
        yaw, phase = self.camera.up * math.pi / 2, frame.time * 2
        frame.mark("disc", at, p.INK, 0.25, 0.8)
        if entity.kind == Kind.TRIGGER:
            key, effect = entity.trigger, self.view.content("triggers", entity.trigger)["effect"]
            coat = coat_of(str(entity.trigger))
            if effect == "flag":
                holding = holding_of(self.view, entity)
                key = "flag" if entity.owner else "wild_flag"
                coat, yaw = (
                    p.from_number(holding.colour) if holding else p.SILVER,
                    yaw + 0.15 * math.sin(phase),
                )
                frame.mark(
                    "ring", at, STANCE_COLOURS.get(holding.stance if holding else "wild", p.NEUTRAL), 0.9
                )
            elif effect == "chest" and (entity.x, entity.y) in self.view.quests.opened:
                key, effect = f"open_{key}", "open_chest"
            elif effect in ("door", "gate"):
                east = self.view.tile(entity.x + 1, entity.y)
                north = self.view.tile(entity.x, entity.y - 1)
                yaw = math.pi / 2 if east and north and east.surface != north.surface == "solid" else 0
            frame.solids["trigger", key, effect] += (*at, yaw, *coat, BASE_RANK, 1, phase, 0, 0)
        elif entity.kind == Kind.LOOT:
            glint = max(0, math.sin(phase * 2 + entity.id)) ** 8 * 0.5
            name: ModelName = ("crate",) if entity.item else ("coins",)
            if entity.base and not entity.item:
                name = base_name(self.view, entity.base)
            frame.solids[name] += (*at, yaw, *p.GOLD, BASE_RANK, 0.7 if entity.base else 1, 0, 0, glint)
