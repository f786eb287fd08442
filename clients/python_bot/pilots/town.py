"""Villages: repairs, shops, and the teleporters between them."""

from clients.python_bot.navigation import Place, place_of, steps
from clients.python_bot.pilots import upkeep
from clients.python_bot.pilots.appraisal import health
from clients.python_bot.pilots.commands import Ideas, do
from clients.python_bot.pilots.routes import Router
from clients.python_bot.pilots.scene import Scene
from protocol.greed.notices import Shop

LOADS_WANTED = 1.5
# It keeps this much for ammunition and repair kits.
RESERVE_CREDITS = 60
# A unit is bought only if it adds this share to the army's might.
WORTHWHILE_GAIN = 0.05
SHOP_AGAIN_TURNS = 250
TELEPORT_STEPS = 30


def deal(scene: Scene, shop: Shop) -> Ideas:
    """Sell what is spare, stock up, and buy the units that add most to the army."""
    appraiser, me = scene.appraiser, scene.me
    yield from upkeep.merge_spares(scene)
    if not shop.full:
        yield from (do.sell(shop, each) for each in (*upkeep.spare_items(scene), *upkeep.spare_units(scene)))
    wares = sorted((ware for ware in shop.wares if ware.price <= me.credits), key=lambda ware: ware.price)
    boxes = sum(appraiser.effects(each).get("ammunition", 0) for each in scene.items) / 100
    kits = sum("repair" in appraiser.effects(each) for each in scene.items)
    for effect, is_short in (
        ("ammunition", upkeep.loads_left(scene) + boxes < LOADS_WANTED),
        ("repair", kits < min(upkeep.REPAIR_KITS, 1 + me.level // 2)),
    ):
        if is_short:
            yield from [do.buy(shop, e.thing) for e in wares if effect in appraiser.effects(e.thing)][:1]
    size = upkeep.squad_size(scene)
    might = appraiser.army_might(scene.units, size)
    gains = [
        (appraiser.army_might([*scene.units, ware.thing], size) - might, ware.thing.id)
        for ware in wares
        if ware.thing.base and ware.price <= me.credits - RESERVE_CREDITS
    ]
    if gains and max(gains)[0] > WORTHWHILE_GAIN * might:
        yield do.buy(shop, max(gains)[1])


def fitness(scene: Scene) -> float:
    """The share of its HP that the mech has, or its army if that is worse off."""
    soldiers = [unit for unit in scene.units if scene.appraiser.is_soldier(unit)]
    army = sum(unit.hp for unit in soldiers) / sum(unit.max_hp for unit in soldiers) if soldiers else 1
    return min(health(scene.me), army)


class Town:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._teleporters: set[Place] = set()
        self._calling_at: Place | None = None

    def at_counter(self, scene: Scene) -> Ideas:
        if shop := scene.view.shop:
            yield from deal(scene, shop)
            if stall := scene.view.entities.get(shop.id):
                scene.memory.shun(("call", place_of(stall)), SHOP_AGAIN_TURNS)

    def note_teleporters(self, scene: Scene) -> None:
        dialogue = scene.view.dialogue
        speaker = scene.view.entities.get(dialogue.speaker) if dialogue else None
        if dialogue and speaker and scene.memory.chart.landmarks[place_of(speaker)].effect == "teleporter":
            self._teleporters |= {place_of(speaker), *filter(None, dialogue.places)}

    def make_calls(self, scene: Scene, *, shops: bool) -> Ideas:
        """Visit each thing nearby that has something to offer."""
        landmarks, memory = scene.memory.chart.landmarks, scene.memory
        # One that is under way comes first, even if the way there leads out of its sight.
        places = [*filter(None, [self._calling_at]), *map(place_of, scene.triggers)]
        self._calling_at = None
        for place in places:
            if memory.shuns(("call", place)) or not self._is_worth_a_call(scene, place, shops):
                continue
            is_close = steps(scene.here, place) <= (40 if landmarks[place].is_in_village else 8)
            if is_close and memory.persists(("call", place), patience=60, rest=SHOP_AGAIN_TURNS):
                self._calling_at = place
                yield from self._router.walk(scene, place)

    def _is_worth_a_call(self, scene: Scene, place: Place, shops: bool) -> bool:
        landmark = scene.memory.chart.landmarks.get(place)
        match landmark and landmark.effect:
            case "repair":
                return fitness(scene) < 0.95
            case "teleporter" if landmark and landmark.is_in_village:
                return shops and place not in self._teleporters
            case "shop":
                return shops
            case "chest":
                return shops and place not in scene.view.quests.opened
        return False

    def retreat(self, scene: Scene) -> Ideas:
        """Go back to a village when it is too hurt, or too short of shots, to go on."""
        has_kit = any("repair" in scene.appraiser.effects(each) for each in scene.items)
        if fitness(scene) < 0.5 and not has_kit:
            for pad in scene.memory.chart.find("repair", scene.here)[:1]:
                yield from self._router.walk(scene, pad)
        elif upkeep.loads_left(scene) < 0.1 and scene.me.credits >= RESERVE_CREDITS:
            yield from self.go_shopping(scene)

    def go_shopping(self, scene: Scene) -> Ideas:
        for shop in scene.memory.chart.find("shop", scene.here)[:4]:
            if not scene.memory.shuns(("call", shop)):
                yield from self._router.walk(scene, shop)

    def travel(self, scene: Scene, goal: Place, slack: int = 0) -> Ideas:
        """Walk, or take a teleporter if that saves enough."""
        if len(self._teleporters) > 1:
            entry, far_end = (
                min(self._teleporters, key=lambda place: (steps(place, end), place))
                for end in (scene.here, goal)
            )
            if steps(scene.here, entry) + TELEPORT_STEPS + steps(far_end, goal) < steps(scene.here, goal):
                dialogue = scene.view.dialogue
                if dialogue and far_end in dialogue.places:
                    yield do.answer(dialogue.places.index(far_end))
                yield from self._router.walk(scene, entry)
        yield from self._router.walk(scene, goal, slack)
