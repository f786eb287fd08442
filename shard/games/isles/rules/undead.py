"""The undead's phase. It comes after the battles, so the living see each threat a turn ahead."""

from shard.games.isles.rules.armies import absorb, create_army, grow_horde
from shard.games.isles.rules.state import UNDEAD, Army, Region
from shard.games.isles.rules.turn import Turn


def play_undead(turn: Turn) -> None:
    world, numbers = turn.world, turn.content.undead
    if not world.settings.undead:
        return
    tombs = [region for region in world.regions if region.node == "tomb"]
    toll = world.deaths // len(world.regions)
    reinforcement = toll // numbers.reinforce_toll if tombs else 0
    gathered: dict[tuple[int, str], Army] = {}
    for horde in [army for army in world.armies.values() if army.side == UNDEAD]:
        grow_horde(turn.content, horde, horde.perks(turn.content).growth + reinforcement)
        if horde.to is None:
            survivor = gathered.setdefault((horde.at, horde.race), horde)
            if survivor is not horde and survivor.max_health + horde.max_health <= numbers.max_health:
                absorb(survivor, world.armies.pop(horde.id))
            else:
                _roam(turn, horde)
    for region in world.regions:
        if (
            region.deaths >= numbers.rise_deaths
            and _has_room(turn)
            and turn.dice.chance(numbers.rise_percent)
        ):
            _raise(turn, region, region.deaths * numbers.risen_percent // 100, "rose from the dead of")
            region.deaths = 0
    if world.turn % numbers.breed_turns == 0:
        for tomb in turn.dice.shuffled(tombs):
            if _has_room(turn) and not world.armies_at(tomb.id):
                _raise(turn, tomb, toll * numbers.breed_percent // 100, "crept from the tomb of")


def _has_room(turn: Turn) -> bool:
    """Without a limit they lay most of a large map to waste."""
    hordes = sum(army.side == UNDEAD for army in turn.world.armies.values())
    return hordes * turn.content.undead.regions_per_horde < len(turn.world.regions)


def _roam(turn: Turn, horde: Army) -> None:
    world, perks = turn.world, horde.perks(turn.content)
    numbers, is_at_tomb = turn.content.undead, world.regions[horde.at].node == "tomb"
    if perks.held:
        return
    if not perks.silenced and turn.dice.chance(perks.teleport_percent):
        region = turn.dice.pick(world.regions)
        horde.at = region.id
        turn.report_to_witnesses(region, "undead", f"{turn.title(horde)} appeared at {region.name}.")
    elif turn.dice.chance(numbers.leave_tomb_percent if is_at_tomb else numbers.wander_percent):
        horde.to = turn.dice.pick(sorted(world.roads[horde.at]))


def _raise(turn: Turn, region: Region, health: int, verb: str) -> None:
    race = turn.dice.pick(list(turn.content.horrors))
    horde = create_army(turn.content, turn.world, turn.dice, UNDEAD, race, region.id)
    grow_horde(turn.content, horde, max(0, health - horde.health))
    turn.report_to_witnesses(region, "undead", f"{turn.title(horde)} {verb} {region.name}.")
