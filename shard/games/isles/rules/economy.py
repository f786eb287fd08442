"""The peaceful phases: collecting, recruiting, upgrading, healing, exploring and merging."""

from shard.games.isles.limits import MAX_LEVEL
from shard.games.isles.rules.armies import absorb, create_army, create_guard
from shard.games.isles.rules.battles import fight
from shard.games.isles.rules.goods import SPHERES, artifact_yield, current_yield, in_words, share, total
from shard.games.isles.rules.orders import tiles_sunk
from shard.games.isles.rules.state import Army, Region
from shard.games.isles.rules.turn import Turn


def collect(turn: Turn) -> None:
    content, world = turn.content, turn.world
    for seat in turn.seats:
        yields = [current_yield(content, castle, world.is_winter) for castle in world.castles_of(seat)]
        income = total([*yields, artifact_yield(content, world, seat)])
        turn.pay(seat, income)
        turn.report([seat], "income", f"You collected {in_words(income)}.")
    for task, region in turn.castle_tasks("harvest"):
        castle = content.races[region.race or ""].castle
        gain = share(current_yield(content, region, world.is_winter), castle.harvest_percent)
        turn.pay(task.seat, gain)
        turn.report([task.seat], "harvest", f"Harvesting {region.name} gave {in_words(gain)}.", region.id)
        turn.sink(region, tiles_sunk(len(region.tiles), castle.sink_share))


def recruit(turn: Turn) -> None:
    for task, region in turn.castle_tasks("recruit"):
        army = create_army(turn.content, turn.world, turn.dice, task.seat, region.race or "", region.id)
        race = turn.content.races[army.race]
        region.recruit_in = max(1, turn.world.settings.recruit_delay - race.castle.recruits_sooner)
        turn.charge(task)
        turn.report([task.seat], "recruit", f"{race.name} recruited at {region.name}.", region.id)


def upgrade(turn: Turn) -> None:
    for task, region in turn.castle_tasks("upgrade"):
        region.upgrade_in = turn.content.economy.upgrade_turns
        turn.charge(task)
    for region in turn.world.regions:
        if region.upgrade_in:
            region.upgrade_in -= 1
            if not region.upgrade_in:
                region.level = min(MAX_LEVEL, region.level + 1)
                turn.report(
                    [region.side], "upgrade", f"{region.name} reached level {region.level}.", region.id
                )


def heal(turn: Turn) -> None:
    for task, army in turn.army_tasks("heal"):
        if army.health == army.max_health:
            turn.fail(task, "the army is at full health")
        else:
            army.health = army.max_health
            turn.charge(task)
            turn.report([task.seat], "recruit", f"{turn.title(army)} is back at full health.", army.at)


def explore(turn: Turn) -> None:
    for task, army in turn.army_tasks("explore"):
        region = turn.world.regions[army.at]
        ruins = next((tile for tile in region.tiles if tile.feature == "ruins"), None)
        if ruins is None:
            turn.fail(task, "no ruins are left")
        else:
            region.tiles = tuple(t._replace(feature=None) if t is ruins else t for t in region.tiles)
            _search_ruins(turn, army, region)


def _search_ruins(turn: Turn, army: Army, region: Region) -> None:
    def report(found: str) -> None:
        turn.report([army.side], "explore", f"The ruins of {region.name} held {found}.", region.id)

    content, world, dice, ruins = turn.content, turn.world, turn.dice, turn.content.ruins
    find = dice.pick(
        ["gold"] * ruins.gold_odds
        + ["mana"] * ruins.mana_odds
        + ["artifact"] * ruins.artifact_odds
        + ["enemy"] * ruins.enemy_odds
        + ["nothing"] * ruins.nothing_odds
    )
    if find == "nothing":
        report("nothing but dust")
    elif find == "enemy":
        report("an ambush")
        ambush = create_guard(content, world, dice, dice.pick(content.playable), region.id, ruins.enemy)
        fight(turn, army, ambush, region, f"in the ruins of {region.name}", is_siege=False)
        world.armies.pop(ambush.id, None)
        region.artifacts += ambush.artifacts
    elif find == "artifact" and world.unfound_artifacts:
        report("an artifact")
        turn.give(army, (world.unfound_artifacts.pop(),))
    else:
        goods: dict[str, int] = {dice.pick(SPHERES): ruins.mana} if find == "mana" else {"gold": ruins.gold}
        report(in_words(goods))
        turn.pay(army.side, goods)


def merge(turn: Turn) -> None:
    merged_into: dict[int | None, int] = {}
    for task, army in turn.army_tasks("merge"):
        target = task.order.target
        while target in merged_into:
            target = merged_into[target]
        if survivor := turn.army(target):
            absorb(survivor, turn.world.armies.pop(army.id))
            merged_into[army.id] = survivor.id
        else:
            turn.fail(task, "the other army is gone")
