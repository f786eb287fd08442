"""Following the quest log."""

from clients.python_bot.navigation import steps
from clients.python_bot.pilots import upkeep
from clients.python_bot.pilots.commands import Ideas, do
from clients.python_bot.pilots.routes import Router
from clients.python_bot.pilots.scene import Scene
from clients.python_bot.pilots.tactics import footing
from clients.python_bot.pilots.town import Town
from protocol.greed.notices import Task, Thing

# It would walk this much farther for a quest that is one level easier.
STEPS_PER_LEVEL = 150
NEXT_DOOR_STEPS = 30
LURKING_STEPS = 2


def next_task(scene: Scene) -> Task | None:
    def effort(task: Task) -> int:
        distance = steps(scene.here, task.goal) if task.goal else 0
        if task.action == "talk" and distance < NEXT_DOOR_STEPS and scene.is_safe:
            return distance
        return task.level * STEPS_PER_LEVEL + distance

    tasks = [task for task in scene.view.quests.tasks if not scene.memory.shuns(("quest", task.quest))]
    return min(tasks, key=effort, default=None)


def converse(scene: Scene) -> Ideas:
    if dialogue := scene.view.dialogue:
        yield from (do.answer(choice) for choice, quest in enumerate(dialogue.quests) if quest)


def at_once(scene: Scene, task: Task) -> Ideas:
    """The steps that take no walking, if they can be done here."""
    view, price = scene.view, scene.appraiser.price
    match task.action:
        case "buy" if view.shop:
            yield from (do.buy(view.shop, e.thing) for e in view.shop.wares if e.price <= scene.me.credits)
        case "sell" if view.shop:
            yield from (do.sell(view.shop, each) for each in sorted(scene.items or scene.units, key=price))
        case "use":
            yield from (do.use(each) for each in view.slots if _is_usable(scene, each))
            if any(_is_usable(scene, each) for each in view.inventory):
                yield from (do.stow(each) for each in view.slots if scene.can_deploy)
        case "swap_turrets" if scene.units:
            yield do.swap_turrets(scene.me, scene.units[0])
        case "merge":
            yield from (do.merge(*pair) for pair in upkeep.mergeable(scene))
        case "deploy" | "collect" if not scene.is_safe and (task.action == "deploy" or not view.army):
            for unit in view.slots:
                if unit.base and (place := footing(scene, unit, scene.here)):
                    yield do.deploy(unit, *place)
    if view.shop and _lacks_means(scene, task):
        wants_unit = task.action not in ("use", "sell")
        for ware in view.shop.wares:
            is_apt = bool(ware.thing.base) if wants_unit else _is_usable(scene, ware.thing)
            if is_apt and ware.price <= scene.me.credits:
                yield do.buy(view.shop, ware.thing)


def pursue(scene: Scene, task: Task, town: Town, router: Router) -> Ideas:
    if _lacks_means(scene, task):
        yield from town.go_shopping(scene)
        scene.memory.shun(("quest", task.quest), 200)
    elif task.action == "use":
        yield do.wait()
    elif task.goal and task.action == "defeat":
        yield from town.travel(scene, task.goal, LURKING_STEPS)
        # Someone has been here first, and the factories will take a while.
        if scene.memory.persists(("quest", task.quest), patience=100, rest=50):
            yield from router.roam(scene) if scene.memory.turn % 4 == 0 else [do.wait()]
    elif task.goal:
        yield from town.travel(scene, task.goal)


def _is_usable(scene: Scene, thing: Thing) -> bool:
    effects = scene.appraiser.effects(thing)
    return "ammunition" in effects or "repair" in effects


def _lacks_means(scene: Scene, task: Task) -> bool:
    match task.action:
        case "use":
            return not any(_is_usable(scene, each) for each in scene.items)
        case "sell":
            return not scene.carried
        case "deploy" | "collect" | "swap_turrets":
            return not (scene.units or scene.view.army)
        case "merge":
            return not (upkeep.mergeable(scene) or scene.view.army)
    return False
