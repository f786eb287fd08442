"""Villages: repairs, shops, and the teleporters between them."""

from collections import Counter

from clients.python_bot.navigation import Place, place_of, steps
from clients.python_bot.pilots import upkeep
from clients.python_bot.pilots.commands import Candidates, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.routes import Router
from clients.python_bot.view import health
from protocol.greed.notices import Shop, Thing

AMMO_WANTED = 1.5
# It keeps this much for ammunition and repair kits.
RESERVE_CREDITS = 60
# A unit is bought only if it adds this share to the army's strength.
WORTHWHILE_GAIN = 0.025
SHOP_AGAIN_TURNS = 250
TELEPORT_STEPS = 30
# A beacon leads to the nearest village. Beyond this, that may be one which it has not seen.
HOMING_STEPS = 180


def buy_and_sell(ctx: Context, shop: Shop) -> Candidates:
    """Sell what is spare, stock up, and buy the units that add most to the army."""
    appraiser, me = ctx.appraiser, ctx.me
    yield from upkeep.merge_spares(ctx)
    if not shop.full:
        yield from (do.sell(shop, each) for each in (*upkeep.spare_items(ctx), *upkeep.spare_units(ctx)))
    wares = sorted((ware for ware in shop.wares if ware.price <= me.credits), key=lambda ware: ware.price)
    boxes = sum(appraiser.effects(each).get("ammunition", 0) for each in ctx.items) / 100
    held = Counter(effect for each in ctx.items for effect in appraiser.effects(each))
    is_flush = me.credits > 4 * RESERVE_CREDITS
    for effect, is_short in (
        ("ammunition", upkeep.ammo_left(ctx) + boxes < AMMO_WANTED),
        ("homing", is_flush and not held["homing"]),
        ("recall", is_flush and held["recall"] < min(upkeep.HORNS, me.level // 5)),
        ("repair", held["repair"] < min(upkeep.REPAIR_KITS, 1 + me.level // 2)),
    ):
        if is_short:
            yield from [do.buy(shop, e.thing) for e in wares if effect in appraiser.effects(e.thing)][:1]
    size = upkeep.squad_size(ctx)
    strength = appraiser.army_strength(ctx.units, size)
    gains = [
        (appraiser.army_strength([*ctx.units, ware.thing], size) - strength, ware.thing.id)
        for ware in wares
        if ware.thing.base and ware.price <= me.credits - RESERVE_CREDITS
    ]
    if gains and max(gains)[0] > WORTHWHILE_GAIN * strength:
        yield do.buy(shop, max(gains)[1])


def _is_of_use(ctx: Context, thing: Thing) -> bool:
    effects = ctx.appraiser.effects(thing)
    return ctx.appraiser.is_soldier(thing) or "ammunition" in effects or "repair" in effects


def fitness(ctx: Context) -> float:
    """The share of its HP that the mech has, or its army if that is worse off."""
    soldiers = [unit for unit in ctx.units if ctx.appraiser.is_soldier(unit)]
    army = sum(unit.hp for unit in soldiers) / sum(unit.max_hp for unit in soldiers) if soldiers else 1
    return min(health(ctx.me), army)


class Town:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._teleporters: set[Place] = set()
        self._visiting: Place | None = None
        self._useless_shops: set[str | None] = set()
        """The kinds that it has found to sell neither soldiers nor supplies."""

    def use_shop(self, ctx: Context) -> Candidates:
        if shop := ctx.view.shop:
            yield from buy_and_sell(ctx, shop)
            if stall := ctx.view.entities.get(shop.id):
                ctx.memory.avoid(("visit", place_of(stall)), SHOP_AGAIN_TURNS)
                if shop.wares and not any(_is_of_use(ctx, ware.thing) for ware in shop.wares):
                    self._useless_shops.add(stall.trigger)

    def note_teleporters(self, ctx: Context) -> None:
        dialogue = ctx.view.dialogue
        speaker = ctx.view.entities.get(dialogue.speaker) if dialogue else None
        if dialogue and speaker and ctx.memory.known_map.landmarks[place_of(speaker)].effect == "teleporter":
            self._teleporters |= {place_of(speaker), *filter(None, dialogue.places)}

    def visit_services(self, ctx: Context, *, shops: bool) -> Candidates:
        """Visit each thing nearby that has something to offer."""
        landmarks, memory = ctx.memory.known_map.landmarks, ctx.memory
        # One that is under way comes first, even if the way there leads out of its sight.
        places = [*filter(None, [self._visiting]), *map(place_of, ctx.triggers)]
        self._visiting = None
        for place in places:
            if memory.avoids(("visit", place)) or not self._is_worth_a_visit(ctx, place, shops):
                continue
            is_close = steps(ctx.here, place) <= (40 if landmarks[place].is_in_village else 8)
            if is_close and memory.keeps_trying(("visit", place), patience=60, cooldown=SHOP_AGAIN_TURNS):
                self._visiting = place
                yield from self._router.walk(ctx, place)

    def _is_worth_a_visit(self, ctx: Context, place: Place, shops: bool) -> bool:
        landmark = ctx.memory.known_map.landmarks.get(place)
        if ctx.is_in_rival_holding(place):
            return False
        match landmark and landmark.effect:
            case "repair":
                return fitness(ctx) < 0.95
            case "teleporter" if landmark and landmark.is_in_village:
                return shops and place not in self._teleporters
            case "shop" if landmark:
                return shops and landmark.key not in self._useless_shops
            case "chest":
                return shops and place not in ctx.view.quests.opened
        return False

    def retreat(self, ctx: Context) -> Candidates:
        """Go back to a village when it is too hurt, or too short of shots, to go on."""
        has_kit = any("repair" in ctx.appraiser.effects(each) for each in ctx.items)
        if fitness(ctx) < 0.5 and not has_kit:
            for pad in ctx.memory.known_map.find("repair", ctx.here)[:1]:
                yield from self._router.walk(ctx, pad)
        elif upkeep.ammo_left(ctx) < 0.1 and ctx.me.credits >= RESERVE_CREDITS:
            yield from self.go_shopping(ctx)

    def go_shopping(self, ctx: Context) -> Candidates:
        for shop in ctx.memory.known_map.find("shop", ctx.here)[:4]:
            if not ctx.memory.avoids(("visit", shop)):
                yield from self._router.walk(ctx, shop)

    def go_to(self, ctx: Context, goal: Place, slack: int = 0) -> Candidates:
        """Walk, or take a homing beacon or a teleporter if that saves enough."""
        yield from self._home_towards(ctx, goal)
        if len(self._teleporters) > 1:
            entry, far_end = (
                min(self._teleporters, key=lambda place: (steps(place, end), place))
                for end in (ctx.here, goal)
            )
            if steps(ctx.here, entry) + TELEPORT_STEPS + steps(far_end, goal) < steps(ctx.here, goal):
                dialogue = ctx.view.dialogue
                if dialogue and far_end in dialogue.places:
                    yield do.answer(dialogue.places.index(far_end))
                yield from self._router.walk(ctx, entry)
        yield from self._router.walk(ctx, goal, slack)

    def _home_towards(self, ctx: Context, goal: Place) -> Candidates:
        village = min(self._teleporters, key=lambda place: (steps(place, ctx.here), place), default=None)
        if village is None or ctx.view.army or steps(village, ctx.here) > HOMING_STEPS:
            return
        if steps(village, goal) + TELEPORT_STEPS < steps(ctx.here, goal):
            yield from (do.use(each) for each in ctx.view.slots if "homing" in ctx.appraiser.effects(each))
