"""One turn, phase by phase."""

from collections.abc import Mapping, Sequence

from protocol.isles import Order
from shard.games.isles.content import Content
from shard.games.isles.rules import battles, economy, magic
from shard.games.isles.rules.armies import promote, regain_health
from shard.games.isles.rules.draft import draft_of
from shard.games.isles.rules.ending import check_end
from shard.games.isles.rules.goods import KINDS, left_after
from shard.games.isles.rules.movement import march
from shard.games.isles.rules.sight import remember
from shard.games.isles.rules.state import Army, World
from shard.games.isles.rules.turn import Task, Turn
from shard.games.isles.rules.undead import play_undead


def resolve(content: Content, world: World, orders: Mapping[int, Sequence[Order]]) -> None:
    if world.ending:
        return
    turn = Turn(content, world)
    for player in world.players:
        player.report = []
    # Within a phase the seats go in an order of chance, so that no seat always goes first.
    for seat in turn.dice.shuffled(turn.seats):
        if orders.get(seat):
            draft = draft_of(content, world, seat, orders[seat])
            turn.tasks += [Task(seat, order, quote) for order, quote in draft.entries.values()]
            for reason in draft.dropped:
                turn.report([seat], "failed", f"An order could not be carried out. {reason}")
    opening = {seat: dict(world.players[seat].purse) for seat in turn.seats}
    for phase in _PHASES:
        phase(turn)
    for seat, purse in opening.items():
        # Against the purse that the orders were planned with, so that they cost what the plan said.
        left = left_after(content, purse, turn.bills[seat]) or purse
        turn.pay(seat, {kind: left[kind] - purse[kind] for kind in KINDS})
    check_end(world)
    for seat in turn.seats:
        remember(content, world, seat, turn.seen[seat])
    if not world.ending:
        world.turn += 1


def _advance_timers(turn: Turn) -> None:
    for army in list(turn.world.armies.values()):
        _age(turn, army)
    for region in turn.world.regions:
        region.recruit_in = max(0, region.recruit_in - 1)
        region.effects = _one_turn_later(region.effects)
    for player in turn.world.players:
        player.cooldowns = _one_turn_later(player.cooldowns)


def _age(turn: Turn, army: Army) -> None:
    content, region = turn.content, turn.world.regions[army.at]
    perks = army.perks(content)
    if perks.burn:
        turn.hurt(army, perks.burn, "fire", army.burned_by)
        if army.health <= 0:
            return
    else:
        army.burned_by = None
    percent = perks.mend_percent
    if army.to is None and army.side == region.side and region.race:
        percent += content.races[region.race].castle.mend_percent
    regain_health(army, army.max_health * percent // 100)
    if army.side >= 0 and (gains := promote(content, army)):
        text = f"{turn.title(army)} reached level {army.level}: {', '.join(gains)}."
        turn.report([army.side], "level", text, army.at)
    army.power_in = max(0, army.power_in - 1)
    army.effects = _one_turn_later(army.effects)
    if 0 < perks.roots_after <= army.waited:
        army.effects[content.combat.root_effect] = 0


def _one_turn_later(counters: dict[str, int]) -> dict[str, int]:
    return {key: max(0, turns - 1) for key, turns in counters.items() if turns != 1}


def _advance_season(turn: Turn) -> None:
    world = turn.world
    if world.settings.seasons:
        world.season_in -= 1
        if not world.season_in:
            world.is_winter = not world.is_winter
            world.season_in = world.settings.season_delay + turn.dice.die()
            text = (
                "Winter has come: yields are halved and armies slow."
                if world.is_winter
                else "Summer is back."
            )
            turn.report(range(len(world.players)), "season", text)


_PHASES = (
    economy.collect,
    magic.cast_spells,
    magic.use_powers,
    economy.recruit,
    economy.upgrade,
    economy.heal,
    economy.merge,
    economy.explore,
    march,
    battles.fight_at_castles,
    battles.capture,
    play_undead,
    _advance_timers,
    _advance_season,
)
