"""The worst case of each of GREED's verbs."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle, product

from loadtest.bench.worst.cost_meter import Cost, WorstCase
from loadtest.bench.worst.greed_scenario import (
    ADA,
    BO,
    GREEN,
    PLAIN,
    Scenario,
    carrier,
    costly_name,
    items,
    units,
)
from protocol.greed import Kind, Order, Outcome, Verb, pack_place
from protocol.greed.limits import MAX_CARRIED, MAX_CHAT_CHARACTERS, MAX_IGNORED, MAX_OFFERED, MAX_ON_GROUND
from protocol.greed.notices import Chat, encode_notice
from protocol.limits import VIEW_RADIUS
from shard.games.greed.limits import MAX_REMEMBERED_LINES

Costs = Iterator[Cost]
Script = Callable[[Scenario], Costs]

EAST, WEST = 1, 3
LINE = "\U00020000" * MAX_CHAT_CHARACTERS
ADDRESSED = f"{costly_name(0)}\n{LINE}"
CASES: list[WorstCase] = []


def case(verb: Verb | str, situation: str, place: tuple[int, int] = GREEN) -> Callable[[Script], Script]:
    def add(script: Script) -> Script:
        name = verb.name.lower() if isinstance(verb, Verb) else verb
        CASES.append(WorstCase(name, situation, lambda: script(Scenario(place))))
        return script

    return add


def _surround(scenario: Scenario) -> tuple[list[int], list[int]]:
    """A full army, and an enemy on each other tile within four steps. Returns the ids of both."""
    ada, spawn = scenario.ada, scenario.game.core.spawn_unit
    steps = [(dx, dy) for dx, dy in product(range(-4, 5), repeat=2) if 0 < abs(dx) + abs(dy) <= 4]
    tiles = [(ada.x + dx, ada.y + dy) for dx, dy in steps]
    size, level = len(scenario.content.rules.army_levels), scenario.content.rules.max_level
    army = [spawn(*tile, "heavy_tank", "rivet_gun", level, 0, ADA) for tile in tiles[:size]]
    return army, [spawn(*tile, "heavy_tank", "rivet_gun", level // 2, 0) for tile in tiles[size:]]


# Turns


@case("attach", "a snapshot of a full hold and full lists")
def _attach(scenario: Scenario) -> Costs:
    scenario.fill(units(MAX_CARRIED))
    while True:
        scenario.meter.rest()
        yield scenario.meter.reattach(ADA)


@case(Verb.MOVE, "into another chunk, with a full hold", PLAIN)
def _cross(scenario: Scenario) -> Costs:
    scenario.fill(units(MAX_CARRIED))
    for direction in cycle((EAST, WEST)):
        yield scenario.do(Verb.MOVE, direction, expected=Outcome.MOVED)


@case(Verb.MOVE, "onto the largest pile, whose top is too large to take")
def _pick_up(scenario: Scenario) -> Costs:
    loose = MAX_CARRIED + MAX_ON_GROUND % MAX_CARRIED
    pile = units(loose) + carrier() * (MAX_ON_GROUND // MAX_CARRIED - 1)
    while True:
        scenario.fill(units(1))
        inside = [(depth + 1, fields) for depth, fields in pile]
        scenario.build(scenario.ada.x + 1, scenario.ada.y, {"kind": Kind.LOOT}, inside)
        yield scenario.do(Verb.MOVE, EAST, expected=Outcome.MOVED)


@case(Verb.MOVE, "into a full shop, with a full hold")
def _enter_shop(scenario: Scenario) -> Costs:
    _open_shop(scenario)
    return scenario.repeat(Verb.MOVE, EAST, expected=Outcome.TRIGGERED)


@case(Verb.MOVE, "into a teleporter, with full lists")
def _touch_teleporter(scenario: Scenario) -> Costs:
    scenario.build_trigger("teleporter")
    return scenario.repeat(Verb.MOVE, EAST, expected=Outcome.TRIGGERED)


@case(Verb.MOVE, "into a chest, with full lists and every quest open")
def _open_chest(scenario: Scenario) -> Costs:
    scenario.build_trigger("traveller_chest")
    while True:
        scenario.max_out(ADA)
        yield scenario.do(Verb.MOVE, EAST, expected=Outcome.TRIGGERED)


@case(Verb.WAIT, "with a full hold and army, among 28 enemies", PLAIN)
def _fight(scenario: Scenario) -> Costs:
    scenario.fill(units(MAX_CARRIED))
    _surround(scenario)
    return scenario.repeat(Verb.WAIT, expected=Outcome.WAITED)


# Units and items


@case(Verb.DEPLOY, "a carrier of 999 units", PLAIN)
def _deploy(scenario: Scenario) -> Costs:
    while True:
        unit = scenario.fill(carrier())[0]
        yield scenario.do(Verb.DEPLOY, unit, scenario.ada.x - 1, scenario.ada.y)
        scenario.do(Verb.DISBAND, unit)


@case(Verb.DISBAND, "a carrier of 999 units", PLAIN)
def _disband(scenario: Scenario) -> Costs:
    while True:
        unit = scenario.fill(carrier())[0]
        scenario.do(Verb.DEPLOY, unit, scenario.ada.x - 1, scenario.ada.y)
        yield scenario.do(Verb.DISBAND, unit)


@case(Verb.USE, "a mega grenade among 28 enemies, from a full hold", PLAIN)
def _use(scenario: Scenario) -> Costs:
    _surround(scenario)
    while True:
        scenario.fill(items("mega_grenade", MAX_CARRIED - len(scenario.content.rules.army_levels)))
        yield scenario.do(Verb.USE, scenario.in_slot())


@case(Verb.GIVE, "a mega powerup to a full army, from a full hold", PLAIN)
def _give(scenario: Scenario) -> Costs:
    _surround(scenario)
    while True:
        scenario.fill(items("mega_force_screen", MAX_CARRIED))
        yield scenario.do(Verb.GIVE, scenario.in_slot(), scenario.ada.id)


@case(Verb.STOW, "in a full hold")
def _stow(scenario: Scenario) -> Costs:
    while True:
        scenario.fill(units(MAX_CARRIED))
        yield scenario.do(Verb.STOW, scenario.in_slot())


@case(Verb.TARGET, "among 28 enemies", PLAIN)
def _target(scenario: Scenario) -> Costs:
    for enemy in cycle(_surround(scenario)[1]):
        yield scenario.do(Verb.TARGET, enemy)


@case(Verb.ORDER, "to go as far as it may, through 28 enemies", PLAIN)
def _order(scenario: Scenario) -> Costs:
    goal = pack_place(scenario.ada.x + scenario.content.rules.ally_wake_radius, scenario.ada.y)
    for unit in cycle(_surround(scenario)[0]):
        yield scenario.do(Verb.ORDER, unit, Order.GO, goal)


@case(Verb.MERGE, "a carrier of 998 units into another")
def _merge(scenario: Scenario) -> Costs:
    while True:
        kept, other, *_ = scenario.fill(units(1) + carrier(MAX_CARRIED - 2))
        yield scenario.do(Verb.MERGE, kept, other)


@case(Verb.SWAP_TURRETS, "at the end of a full hold")
def _swap(scenario: Scenario) -> Costs:
    return scenario.repeat(Verb.SWAP_TURRETS, scenario.ada.id, scenario.fill(carrier())[-1])


@case(Verb.MOVE_SHOTS, "at the end of a full hold")
def _move_shots(scenario: Scenario) -> Costs:
    return scenario.repeat(Verb.MOVE_SHOTS, *scenario.fill(carrier())[-2:], 1)


@case(Verb.LOAD, "a carrier of 998 units into another")
def _load(scenario: Scenario) -> Costs:
    while True:
        outer, inner, *_ = scenario.fill(units(1) + carrier(MAX_CARRIED - 2))
        yield scenario.do(Verb.LOAD, inner, outer)


@case(Verb.INSPECT, "an enemy, with a full hold and army", PLAIN)
def _inspect(scenario: Scenario) -> Costs:
    scenario.fill(units(MAX_CARRIED))
    return scenario.repeat(Verb.INSPECT, _surround(scenario)[1][0])


# Villages


@case(Verb.ANSWER, "a teleporter, with a full hold")
def _teleport(scenario: Scenario) -> Costs:
    scenario.fill(units(MAX_CARRIED))
    ends = [(GREEN[0] + 1, GREEN[1]), (GREEN[0] + 20, GREEN[1])]
    for x, y in ends:
        scenario.build(x, y, {"kind": Kind.TRIGGER, "trigger": "teleporter"})
    progress = scenario.game.progress.load(scenario.ada)
    progress.teleporters[-1] = pack_place(*ends[1])
    scenario.game.progress.save(scenario.ada, progress)
    for end in cycle(ends):
        scenario.do(Verb.MOVE, scenario.direction_to(*end), expected=Outcome.TRIGGERED)
        yield scenario.do(Verb.ANSWER, 0)


def _open_shop(scenario: Scenario) -> int:
    """The largest, with room for one thing more."""
    shop = scenario.build_trigger("supply_shop")
    scenario.do(Verb.MOVE, EAST, expected=Outcome.TRIGGERED)
    scenario.game.api.grant(shop, units(scenario.content.shops["supply"].capacity - 1))
    scenario.fill(units(MAX_CARRIED - 1))
    return shop


@case(Verb.BUY, "from a full shop, into a full hold")
def _buy(scenario: Scenario) -> Costs:
    shop = _open_shop(scenario)
    while True:
        ware = scenario.game.api.goods(shop)[-1]["id"]
        yield scenario.do(Verb.BUY, shop, ware)
        scenario.do(Verb.SELL, shop, ware)


@case(Verb.SELL, "a carrier of 999 units, to a full shop")
def _sell(scenario: Scenario) -> Costs:
    shop = _open_shop(scenario)
    while True:
        unit = scenario.fill(carrier())[0]
        yield scenario.do(Verb.SELL, shop, unit)
        scenario.game.api.scrap(shop, unit)


def _open_trade(scenario: Scenario) -> tuple[int, int]:
    """Each offers all that they can carry. Returns the revision, and the id of Ada's largest thing."""
    if scenario.game.entities.mech(BO) is None:
        scenario.add_players([GREEN])
    scenario.do(Verb.TRADE, scenario.ada.id, account=BO)
    scenario.do(Verb.TRADE, scenario.mech(BO).id)
    for account in (BO, ADA):
        ids = scenario.fill(units(MAX_OFFERED - 1) + carrier(MAX_CARRIED - MAX_OFFERED), account)
        for thing in ids[:MAX_OFFERED]:
            scenario.do(Verb.OFFER, thing, 1, account=account)
    return 2 * MAX_OFFERED, ids[MAX_OFFERED - 1]


@case(Verb.TRADE, "leaving a trade of 1,000 things a side")
def _trade(scenario: Scenario) -> Costs:
    _, other = scenario.add_players([GREEN, GREEN])
    while True:
        _open_trade(scenario)
        yield scenario.do(Verb.TRADE, scenario.mech(other).id)


@case(Verb.OFFER, "1,000 things a side")
def _offer(scenario: Scenario) -> Costs:
    _, thing = _open_trade(scenario)
    while True:
        scenario.do(Verb.OFFER, thing, 0)
        yield scenario.do(Verb.OFFER, thing, 1)


@case(Verb.OFFER_CREDITS, "1,000 things a side")
def _offer_credits(scenario: Scenario) -> Costs:
    _open_trade(scenario)
    return (scenario.do(Verb.OFFER_CREDITS, credits) for credits in count(1))


@case(Verb.CONFIRM_TRADE, "1,000 things a side, again and again")
def _confirm(scenario: Scenario) -> Costs:
    revision, _ = _open_trade(scenario)
    scenario.do(Verb.CONFIRM_TRADE, revision)
    return scenario.repeat(Verb.CONFIRM_TRADE, revision)


@case(Verb.CONFIRM_TRADE, "exchanging 1,000 things a side")
def _exchange(scenario: Scenario) -> Costs:
    while True:
        revision, _ = _open_trade(scenario)
        scenario.do(Verb.CONFIRM_TRADE, revision, account=BO)
        yield scenario.do(Verb.CONFIRM_TRADE, revision)


@case(Verb.CANCEL_TRADE, "1,000 things a side")
def _cancel(scenario: Scenario) -> Costs:
    while True:
        _open_trade(scenario)
        yield scenario.do(Verb.CANCEL_TRADE)


# Chat and parties


@case(Verb.SAY, "to a player on every tile in view, of whom ten have full lists")
def _say(scenario: Scenario) -> Costs:
    reach = range(-VIEW_RADIUS, VIEW_RADIUS + 1)
    crowd = scenario.add_players((GREEN[0] + dx, GREEN[1] + dy) for dx in reach for dy in reach if dx or dy)
    for account in crowd[:10]:
        scenario.max_out(account)
    return scenario.repeat(Verb.SAY, text=LINE)


@case(Verb.IGNORE, "in a full list of the names that are costliest to compare")
def _ignore(scenario: Scenario) -> Costs:
    for is_ignored in cycle((0, 1)):
        yield scenario.do(Verb.IGNORE, is_ignored, text=costly_name(MAX_IGNORED - 1))


@case(Verb.REPORT, "after as many lines as a shard remembers, each from another player")
def _report(scenario: Scenario) -> Costs:
    for number in range(MAX_REMEMBERED_LINES):
        line = Chat("private", "\ud7a3" * 20 + str(number), LINE)
        scenario.game.chats.deliver(scenario.ada, encode_notice(line))
    return scenario.repeat(Verb.REPORT, text=ADDRESSED)


for _verb, _text in (
    (Verb.TELL_PARTY, LINE),
    (Verb.WHISPER, ADDRESSED),
    (Verb.INVITE, costly_name(0)),
    (Verb.JOIN_PARTY, costly_name(0)),
    (Verb.LEAVE_PARTY, ""),
    (Verb.LEADERBOARD, ""),
):
    case(_verb, "with the longest names and text")(partial(Scenario.repeat, verb=_verb, text=_text))
