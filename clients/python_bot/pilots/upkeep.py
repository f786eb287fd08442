"""Managing the inventory: what to keep, what to have in the slots, repairs, shots, turrets and merges."""

from collections import Counter
from collections.abc import Callable
from itertools import permutations

from clients.python_bot.pilots.commands import Candidates, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.tactics import BATTLE_EFFECTS, Fight
from clients.python_bot.view import health
from protocol.greed.notices import Thing

REPAIR_KITS = 5
# Each further item makes the slots less likely to draw a unit.
BATTLE_ITEMS = 3
BEACONS = 2
HORNS = 4
# For each place in the field, since each kind of enemy wants other units there.
UNITS_PER_PLACE = 3
PREPARING_STEPS = 12
NEEDS_REPAIR = 0.6


def squad_size(ctx: Context) -> int:
    """How many good answers to each class of enemy it wants to have."""
    return max(2, ctx.me.army_cap - 1)


def spare_units(ctx: Context) -> list[Thing]:
    appraiser = ctx.appraiser
    kept = [unit for unit in ctx.units if appraiser.is_soldier(unit)]
    spare = [unit for unit in ctx.units if not appraiser.is_soldier(unit)]
    kept.sort(key=appraiser.mean_strength)
    while len(kept) > UNITS_PER_PLACE * ctx.me.army_cap:
        least_missed = max(
            kept,
            key=lambda unit: appraiser.army_strength((e for e in kept if e is not unit), squad_size(ctx)),
        )
        kept.remove(least_missed)
        spare.append(least_missed)
    return spare


def spare_items(ctx: Context) -> list[Thing]:
    room = Counter(
        repair=REPAIR_KITS + 2, battle=BATTLE_ITEMS, homing=BEACONS, recall=HORNS, soon=len(ctx.items)
    )
    spare = []
    for thing in sorted(ctx.items, key=lambda thing: (-ctx.appraiser.price(thing), thing.id)):
        purpose = _purpose(ctx, thing)
        room[purpose] -= 1
        if room[purpose] < 0:
            spare.append(thing)
    return spare


def _purpose(ctx: Context, thing: Thing) -> str:
    item = ctx.appraiser.item(thing)
    for effect in ("repair", "homing", "recall"):
        if effect in item["effects"]:
            return effect
    if _is_for_now(ctx, thing):
        return "soon"
    is_for_battle = item["harmful"] or (
        item["lasts"] != "permanent" and BATTLE_EFFECTS & item["effects"].keys()
    )
    return "battle" if is_for_battle else "none"


def _is_for_now(ctx: Context, thing: Thing) -> bool:
    """Whether nothing is gained by keeping an item. Shots have no cap, so the mech stores them for all."""
    item = ctx.appraiser.item(thing)
    if item["lasts"] == "permanent":
        return not ctx.me.powerup and bool(BATTLE_EFFECTS & item["effects"].keys())
    return "ammunition" in item["effects"] or "experience" in item["effects"]


def ammo_left(ctx: Context) -> float:
    """In full loads of the mech's turret."""
    return ctx.me.shots / float(ctx.appraiser.turret(ctx.me)["shots"]) if ctx.me.turret else 1


def maintain(ctx: Context) -> Candidates:
    """Between fights."""
    appraiser, me = ctx.appraiser, ctx.me
    for thing in ctx.view.slots:
        if thing.item and _is_for_now(ctx, thing):
            yield do.use(thing)
        elif "repair" in appraiser.effects(thing) and not ctx.is_safe:
            if health(me) < NEEDS_REPAIR:
                yield do.use(thing)
            yield from (do.give(thing, unit) for unit in ctx.view.slots if _needs_repair(ctx, unit))
    best = max(ctx.units, key=appraiser.value_on_mech, default=None)
    if best and appraiser.value_on_mech(best) > 1.05 * appraiser.value_on_mech(me):
        yield do.swap_turrets(me, best)
    for unit in filter(appraiser.is_soldier, ctx.units):
        full_ammo = appraiser.turret(unit)["shots"]
        if unit.shots < full_ammo // 5 and ammo_left(ctx) > 0.5:
            yield do.move_shots(me, unit, me.shots // 4)
        elif unit.shots > full_ammo // 2 and ammo_left(ctx) < 0.15:
            yield do.move_shots(unit, me, unit.shots // 2)
    yield from (do.load(thing, me) for unit in ctx.units for thing in unit.cargo)


def _needs_repair(ctx: Context, thing: Thing) -> bool:
    return ctx.appraiser.is_soldier(thing) and health(thing) < NEEDS_REPAIR


def merge_spares(ctx: Context) -> Candidates:
    """A spare unit of a higher level is worth more inside a better base than in a shop."""
    appraiser, spare = ctx.appraiser, spare_units(ctx)
    for kept, absorbed in mergeable(ctx):
        is_weaker = appraiser.value_on_mech(absorbed) <= appraiser.value_on_mech(kept)
        if absorbed in spare and kept not in spare and absorbed.level > kept.level + 2 and is_weaker:
            yield do.merge(kept, absorbed)


def mergeable(ctx: Context) -> list[tuple[Thing, Thing]]:
    """Each pair of one class, the dearer base first, and the pairs that waste least first."""
    appraiser = ctx.appraiser
    pairs = [
        (kept, absorbed)
        for kept, absorbed in permutations(ctx.units, 2)
        if appraiser.class_of(kept) == appraiser.class_of(absorbed)
        and appraiser.base(kept)["price"] >= appraiser.base(absorbed)["price"]
    ]
    return sorted(pairs, key=lambda pair: appraiser.price(pair[1]))


def sort_slots(ctx: Context, fight: Fight) -> Candidates:
    """Slots fill at random, so it stows what it needs least until they hold what it needs most."""
    view = ctx.view
    # Identical items share a slot, so those are at hand already.
    at_hand = {thing.item for thing in view.slots if thing.item}
    waiting = [thing for thing in view.inventory if thing.item not in at_hand]
    if not (ctx.can_deploy and waiting) or not view.slots:
        return
    is_facing_foes = bool(fight.target or (fight.foes and ctx.steps_to(fight.foes[0]) <= PREPARING_STEPS))
    need = _need_in_fight(ctx, fight) if is_facing_foes else _need_in_peace(ctx)
    worst = min(view.slots, key=need)
    if max(map(need, waiting)) > 1.5 * need(worst) and (is_facing_foes or len(view.slots) == ctx.me.slots):
        yield do.stow(worst)


def _first_kit(ctx: Context) -> Thing | None:
    return next((thing for thing in ctx.carried if "repair" in ctx.appraiser.effects(thing)), None)


def _need_in_fight(ctx: Context, fight: Fight) -> Callable[[Thing], float]:
    kit = _first_kit(ctx)
    reserves = {unit.id for unit in fight.reserves}

    def need(thing: Thing) -> float:
        if thing.base:
            return float(thing.id in reserves)
        if thing is kit:
            return 2 if health(ctx.me) < NEEDS_REPAIR else 0.7
        if _purpose(ctx, thing) == "recall":
            return 0.9 * (fight.has_boss and bool(ctx.allies))
        return 0.2 if _purpose(ctx, thing) == "battle" else 0

    return need


def _need_in_peace(ctx: Context) -> Callable[[Thing], float]:
    kit = _first_kit(ctx)

    def need(thing: Thing) -> float:
        if thing is kit:
            return 4
        if thing.item:
            return 2 * (_purpose(ctx, thing) == "homing" or _is_for_now(ctx, thing))
        return 2 if kit and _needs_repair(ctx, thing) else float(ctx.appraiser.is_soldier(thing))

    return need
