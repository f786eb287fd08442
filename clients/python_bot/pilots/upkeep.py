"""Looking after the hold: what to keep, what to have in the slots, repairs, shots, turrets and merges."""

from collections import Counter
from collections.abc import Callable
from itertools import permutations

from clients.python_bot.pilots.appraisal import health
from clients.python_bot.pilots.commands import Ideas, do
from clients.python_bot.pilots.scene import Scene
from clients.python_bot.pilots.tactics import BATTLE_EFFECTS, Fight
from protocol.greed.notices import Thing

REPAIR_KITS = 5
# Each further item makes the slots less likely to draw a unit.
BATTLE_ITEMS = 3
SPARE_UNITS = 3
NEEDS_REPAIR = 0.6


def squad_size(scene: Scene) -> int:
    """How many good answers to each class of enemy it wants to have."""
    return max(2, (scene.me.army_cap + 1) // 2)


def spare_units(scene: Scene) -> list[Thing]:
    appraiser = scene.appraiser
    kept = [unit for unit in scene.units if appraiser.is_soldier(unit)]
    spare = [unit for unit in scene.units if not appraiser.is_soldier(unit)]
    kept.sort(key=appraiser.all_round_might)
    while len(kept) > scene.me.army_cap + SPARE_UNITS:
        least_missed = max(
            kept, key=lambda unit: appraiser.army_might((e for e in kept if e is not unit), squad_size(scene))
        )
        kept.remove(least_missed)
        spare.append(least_missed)
    return spare


def spare_items(scene: Scene) -> list[Thing]:
    room = Counter(repair=REPAIR_KITS + 2, battle=BATTLE_ITEMS, soon=len(scene.items))
    spare = []
    for thing in sorted(scene.items, key=lambda thing: (-scene.appraiser.price(thing), thing.id)):
        purpose = _purpose(scene, thing)
        room[purpose] -= 1
        if room[purpose] < 0:
            spare.append(thing)
    return spare


def _purpose(scene: Scene, thing: Thing) -> str:
    item = scene.appraiser.item(thing)
    if "repair" in item["effects"]:
        return "repair"
    if _is_for_now(scene, thing):
        return "soon"
    is_for_battle = item["harmful"] or (
        item["lasts"] != "permanent" and BATTLE_EFFECTS & item["effects"].keys()
    )
    return "battle" if is_for_battle else "none"


def _is_for_now(scene: Scene, thing: Thing) -> bool:
    """Whether nothing is gained by keeping an item. Shots have no cap, so the mech stores them for all."""
    item = scene.appraiser.item(thing)
    if item["lasts"] == "permanent":
        return not scene.me.powerup and bool(BATTLE_EFFECTS & item["effects"].keys())
    return "ammunition" in item["effects"] or "experience" in item["effects"]


def loads_left(scene: Scene) -> float:
    return scene.me.shots / float(scene.appraiser.turret(scene.me)["shots"]) if scene.me.turret else 1


def tend(scene: Scene) -> Ideas:
    """Between fights."""
    appraiser, me = scene.appraiser, scene.me
    for thing in scene.view.slots:
        if thing.item and _is_for_now(scene, thing):
            yield do.use(thing)
        elif "repair" in appraiser.effects(thing) and not scene.is_safe:
            if health(me) < NEEDS_REPAIR:
                yield do.use(thing)
            yield from (do.give(thing, unit) for unit in scene.view.slots if _needs_repair(scene, unit))
    best = max(scene.units, key=appraiser.merit_on_mech, default=None)
    if best and appraiser.merit_on_mech(best) > 1.05 * appraiser.merit_on_mech(me):
        yield do.swap_turrets(me, best)
    for unit in filter(appraiser.is_soldier, scene.units):
        load = appraiser.turret(unit)["shots"]
        if unit.shots < load // 5 and loads_left(scene) > 0.5:
            yield do.move_shots(me, unit, me.shots // 4)
        elif unit.shots > load // 2 and loads_left(scene) < 0.15:
            yield do.move_shots(unit, me, unit.shots // 2)
    yield from (do.load(thing, me) for unit in scene.units for thing in unit.cargo)


def _needs_repair(scene: Scene, thing: Thing) -> bool:
    return scene.appraiser.is_soldier(thing) and health(thing) < NEEDS_REPAIR


def merge_spares(scene: Scene) -> Ideas:
    """A spare unit of a higher level is worth more inside a better base than in a shop."""
    appraiser, spare = scene.appraiser, spare_units(scene)
    for kept, absorbed in mergeable(scene):
        is_weaker = appraiser.merit_on_mech(absorbed) <= appraiser.merit_on_mech(kept)
        if absorbed in spare and kept not in spare and absorbed.level > kept.level + 2 and is_weaker:
            yield do.merge(kept, absorbed)


def mergeable(scene: Scene) -> list[tuple[Thing, Thing]]:
    """Each pair of one class, the dearer base first, and the pairs that waste least first."""
    appraiser = scene.appraiser
    pairs = [
        (kept, absorbed)
        for kept, absorbed in permutations(scene.units, 2)
        if appraiser.class_of(kept) == appraiser.class_of(absorbed)
        and appraiser.base(kept)["price"] >= appraiser.base(absorbed)["price"]
    ]
    return sorted(pairs, key=lambda pair: appraiser.price(pair[1]))


def sort_slots(scene: Scene, fight: Fight) -> Ideas:
    """Slots fill at random, so it stows what it needs least until they hold what it needs most."""
    view = scene.view
    if not (scene.can_deploy and view.inventory) or len(view.slots) < scene.me.slots:
        return
    need = _need_in_fight(scene, fight) if fight.target else _need_in_peace(scene)
    worst = min(view.slots, key=need)
    if max(map(need, view.inventory)) > 1.5 * need(worst):
        yield do.stow(worst)


def _first_kit(scene: Scene) -> Thing | None:
    return next((thing for thing in scene.carried if "repair" in scene.appraiser.effects(thing)), None)


def _need_in_fight(scene: Scene, fight: Fight) -> Callable[[Thing], float]:
    kit = _first_kit(scene)
    has_room = len(scene.view.army) < scene.me.army_cap
    appeals = {unit.id: fight.appeal(unit) * has_room for unit in scene.units}
    best = max(appeals.values(), default=0) or 1

    def need(thing: Thing) -> float:
        if thing.base:
            return appeals[thing.id] / best
        if thing is kit:
            return 2 if health(scene.me) < NEEDS_REPAIR else 0.7
        return 0.2 if _purpose(scene, thing) == "battle" else 0

    return need


def _need_in_peace(scene: Scene) -> Callable[[Thing], float]:
    kit = _first_kit(scene)

    def need(thing: Thing) -> float:
        if thing is kit:
            return 4
        if thing.item:
            return 2 * _is_for_now(scene, thing)
        return 2 if kit and _needs_repair(scene, thing) else float(scene.appraiser.is_soldier(thing))

    return need
