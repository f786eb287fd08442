"""Following the quest log."""

from clients.python_bot.navigation import steps
from clients.python_bot.pilots import upkeep
from clients.python_bot.pilots.commands import Candidates, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.routes import Router
from clients.python_bot.pilots.tactics import deployments
from clients.python_bot.pilots.town import Town
from protocol.greed.notices import Task, Thing

# It would walk this much farther for a quest that is one level easier.
STEPS_PER_LEVEL = 150
NEXT_DOOR_STEPS = 30
WAITING_STEPS = 2
LOOKING_STEPS, LOOK_AGAIN_TURNS = 5, 300
ACTIONS = frozenset(
    ("talk", "open", "defeat", "deploy", "collect", "use", "buy", "sell", "merge", "swap_turrets")
)


def next_task(ctx: Context, actions: frozenset[str] = ACTIONS) -> Task | None:
    def effort(task: Task) -> int:
        distance = steps(ctx.here, task.goal) if task.goal else 0
        if task.action == "talk" and distance < NEXT_DOOR_STEPS and ctx.is_safe:
            return distance
        return task.level * STEPS_PER_LEVEL + distance

    tasks = [
        task
        for task in ctx.view.quests.tasks
        if task.action in actions and not ctx.memory.avoids(("quest", task.quest))
    ]
    return min(tasks, key=effort, default=None)


def accept_quests(ctx: Context) -> Candidates:
    if dialogue := ctx.view.dialogue:
        yield from (do.answer(choice) for choice, quest in enumerate(dialogue.quests) if quest)


def immediate_steps(ctx: Context, task: Task) -> Candidates:
    """The steps that take no walking, if they can be done here."""
    view, price = ctx.view, ctx.appraiser.price
    match task.action:
        case "buy" if view.shop:
            yield from (do.buy(view.shop, e.thing) for e in view.shop.wares if e.price <= ctx.me.credits)
        case "sell" if view.shop:
            yield from (do.sell(view.shop, each) for each in sorted(ctx.items or ctx.units, key=price))
        case "use":
            yield from (do.use(each) for each in view.slots if _is_usable(ctx, each))
            if any(_is_usable(ctx, each) for each in view.inventory):
                # Items first, since the only unit in the slots would come straight back.
                slots = sorted(view.slots, key=lambda each: not each.item)
                yield from (do.stow(each) for each in slots if ctx.can_deploy)
        case "swap_turrets" if ctx.units:
            yield do.swap_turrets(ctx.me, ctx.units[0])
        case "merge":
            yield from (do.merge(*pair) for pair in upkeep.mergeable(ctx))
        case "deploy" | "collect" if not ctx.is_safe and (task.action == "deploy" or not view.army):
            for unit in view.slots:
                if unit.base:
                    yield from deployments(ctx, unit, ctx.here)
    if view.shop and _lacks_items(ctx, task):
        wants_unit = task.action not in ("use", "sell")
        for ware in view.shop.wares:
            is_suitable = bool(ware.thing.base) if wants_unit else _is_usable(ctx, ware.thing)
            if is_suitable and ware.price <= ctx.me.credits:
                yield do.buy(view.shop, ware.thing)


def pursue(ctx: Context, task: Task, town: Town, router: Router) -> Candidates:
    if _lacks_items(ctx, task):
        yield from town.go_shopping(ctx)
        ctx.memory.avoid(("quest", task.quest), 200)
    elif task.action == "use":
        yield do.wait()
    elif task.goal and task.action == "defeat":
        yield from town.go_to(ctx, task.goal, WAITING_STEPS)
        # Someone has been here first, and the factories will take a while.
        if ctx.memory.keeps_trying(("quest", task.quest), patience=100, cooldown=50):
            yield from router.roam(ctx) if ctx.memory.turn % 4 == 0 else [do.wait()]
    elif task.goal:
        # From afar it may see a closed room, but not the teleporter that leads in.
        if task.action == "open" and not ctx.memory.avoids(("look", task.goal)):
            yield from town.go_to(ctx, task.goal, LOOKING_STEPS)
            ctx.memory.avoid(("look", task.goal), LOOK_AGAIN_TURNS)
        yield from town.go_to(ctx, task.goal)


def _is_usable(ctx: Context, thing: Thing) -> bool:
    effects = ctx.appraiser.effects(thing)
    return "ammunition" in effects or ("repair" in effects and ctx.me.hp < ctx.me.max_hp)


def _lacks_items(ctx: Context, task: Task) -> bool:
    match task.action:
        case "use":
            return not any(_is_usable(ctx, each) for each in ctx.items)
        case "sell":
            return not ctx.carried
        case "deploy" | "collect" | "swap_turrets":
            return not (ctx.units or ctx.view.army)
        case "merge":
            return not (upkeep.mergeable(ctx) or ctx.view.army)
    return False
