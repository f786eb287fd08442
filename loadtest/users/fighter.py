"""The user who hunts."""

import random
from collections.abc import Iterable

from clients.python_bot import ClientCore, Entity, Kind, Outcome, Thing
from clients.python_bot.navigation import Place, place_of, steps
from loadtest.users.roles import CHOICE, STEP, GreedRole, Pause
from loadtest.users.session import TimedSession
from protocol.view import OFFSETS

ATTACK: Pause = 0.4, 1.0
HUNTING_STEPS = 14
LOOTING_STEPS = 6
# Enemies gain levels with distance from the villages.
LEASH_STEPS = 120
PURSUIT_STEPS = 40
FEW_SHOTS = 60
SUPPLY_SHOP = "supply_shop"

# The view was a moment old: another player was quicker, or the mech has been destroyed.
BUYING_RACES = (Outcome.NO_SUCH_THING,)
DEPLOYING_RACES = (Outcome.NO_FOOTING,)


class Fighter(GreedRole):
    """Attacks what it can beat, deploys and collects what units it finds, loots, and buys ammunition."""

    KIND = "fighter"

    def __init__(self, session: TimedSession[ClientCore], rng: random.Random) -> None:
        super().__init__(session, rng)
        self.home: Place | None = place_of(self.view.me) if self.is_in_village else None
        """One that logs in far from a village roams until it finds one, or respawns in one."""
        self._target = self._steps_on_target = 0
        self._unreachable: set[int] = set()

    def step(self) -> Pause:
        me = self.view.me
        if not me.hp:
            return self.move(None)
        if me.shots < FEW_SHOTS and (pause := self._rearm()):
            return pause
        if me.hp * 2 < me.max_hp and (kit := self._in_slot("repair_kit")):
            self.session.act("use", self.core.use(kit))
            return STEP
        if self.is_in_village:
            self.home = place_of(me)
            return self.move(self.navigator.roam(self.view))
        return self._hunt()

    def _hunt(self) -> Pause:
        me, enemies, loot = self.view.me, [], []
        for each in self.view.entities.values():
            if each.kind == Kind.HOSTILE:
                if each.turret and (each.level <= me.level + 1 or each.target == me.id):
                    enemies.append(each)
            elif each.owner == me.id or (each.kind == Kind.LOOT and not each.owner):
                loot.append(each)
        enemy = self.nearest(enemies, HUNTING_STEPS)
        if enemy and (distance := steps(place_of(me), place_of(enemy))) <= 3:
            if self._deploy():
                return ATTACK
            self.approach(enemy, "attack" if distance == 1 else "move")
            return ATTACK
        if target := self.nearest(loot, LOOTING_STEPS) or enemy:
            return self.approach(target)
        if self.home and steps(place_of(me), self.home) > LEASH_STEPS:
            self.navigator.head_for(self.view, self.home)
            self.navigator.veer()
        return self.move(self.navigator.roam(self.view))

    def nearest(self, entities: Iterable[Entity], within: int) -> Entity | None:
        here, found = place_of(self.view.me), None
        for each in entities:
            if 0 < (distance := steps(here, place_of(each))) <= within and each.id not in self._unreachable:
                found, within = each, distance - 1
        return found

    def approach(self, target: Entity, action: str = "move") -> Pause:
        """Step towards it, or into it. What cannot be reached is left alone for a while."""
        self._steps_on_target = self._steps_on_target + 1 if target.id == self._target else 0
        self._target = target.id
        direction = self.navigator.towards(self.view, place_of(target))
        if direction is None or self._steps_on_target > PURSUIT_STEPS:
            self._unreachable = {target.id, *(self._unreachable & self.view.entities.keys())}
            self._target = 0
        return self.move(direction, action)

    def go_to_shop(self) -> Pause:
        """A step towards the supply shop, which the last one opens."""
        shops = [each for each in self.view.entities.values() if each.trigger == SUPPLY_SHOP]
        if shops and (direction := self.navigator.towards(self.view, place_of(shops[0]))):
            self.home = place_of(shops[0])
            return self.move(direction)
        return self.go_home()

    def go_home(self) -> Pause:
        if self.home and self.rng.random() < 0.1:
            self.navigator.head_for(self.view, self.home)
        return self.move(self.navigator.roam(self.view))

    def buy(self, item: str | None = None) -> bool:
        """From the open shop: one of the cheapest, at random, so that buyers seldom want the same."""
        if (shop := self.view.shop) is None:
            return False
        credits = self.view.me.credits
        wares = [each for each in shop.wares if each.price <= credits and item in (None, each.thing.item)]
        if not wares:
            return False
        price = min(each.price for each in wares)
        ware = self.rng.choice([each for each in wares if each.price == price])
        return self.session.act("buy", self.core.buy(shop, ware.thing), BUYING_RACES) == Outcome.DONE

    def _rearm(self) -> Pause | None:
        if box := self._in_slot("ammunition"):
            self.session.act("use", self.core.use(box))
            return STEP
        if any(each.item == "ammunition" for each in self.view.inventory):
            return self._make_room()
        if self.view.me.credits < self.view.content("items", "ammunition")["price"]:
            return None
        if self.view.shop is None:
            return self.go_to_shop()
        return CHOICE if self.buy("ammunition") else self.move(self.navigator.roam(self.view))

    def _make_room(self) -> Pause:
        """An empty slot fills at random when a turn ends."""
        if len(self.view.slots) >= self.view.me.slots and self.view.me.deployed < self.view.me.deployments:
            self.session.act("stow", self.core.stow(self.rng.choice(self.view.slots)))
        return self.move(None)

    def _in_slot(self, item: str) -> Thing | None:
        return next((each for each in self.view.slots if each.item == item), None)

    def _deploy(self) -> bool:
        view, me = self.view, self.view.me
        unit = next((each for each in view.slots if each.base), None)
        if unit is None or me.deployed >= me.deployments or len(view.army) >= me.army_cap:
            return False
        if (place := self._deployment_tile(unit)) is None:
            return False
        outcome = self.session.act("deploy", self.core.deploy(unit, *place), DEPLOYING_RACES)
        return outcome == Outcome.DONE

    def _deployment_tile(self, unit: Thing) -> Place | None:
        view, me = self.view, self.view.me
        taken = set(map(place_of, view.entities.values()))
        crosses = view.content("bases", unit.base)["crosses"]
        for dx, dy in OFFSETS:
            tile = view.tile(*(place := (me.x + dx, me.y + dy)))
            if tile and not tile.safe and tile.surface in crosses and place not in taken:
                return place
        return None
