"""The worst case of each of GREED's verbs."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle, product

from loadtest.bench.worst.greed_scene import ADA, BO, GREEN, PLAIN, Scene, carrier, dear_name, items, units
from loadtest.bench.worst.host import Case, Cost
from protocol.greed import (
    MAX_CARRIED,
    MAX_CHAT_CHARACTERS,
    MAX_IGNORED,
    MAX_OFFERED,
    MAX_ON_GROUND,
    Kind,
    Order,
    Outcome,
    Verb,
    pack_place,
)
from protocol.greed.notices import Chat, encode_notice
from protocol.limits import VIEW_RADIUS
from shard.games.greed.rules.chat import REMEMBERED_LINES

Costs = Iterator[Cost]
Script = Callable[[Scene], Costs]

EAST, WEST = 1, 3
LINE = "\U00020000" * MAX_CHAT_CHARACTERS
ADDRESSED = f"{dear_name(0)}\n{LINE}"
CASES: list[Case] = []


def case(verb: Verb | str, situation: str, place: tuple[int, int] = GREEN) -> Callable[[Script], Script]:
    def add(script: Script) -> Script:
        name = verb.name.lower() if isinstance(verb, Verb) else verb
        CASES.append(Case(name, situation, lambda: script(Scene(place))))
        return script

    return add


def _repeat(verb: Verb, text: str, scene: Scene, *arguments: int) -> Costs:
    while True:
        yield scene.do(verb, *arguments, text=text)


def _surround(scene: Scene) -> tuple[list[int], list[int]]:
    """A full army, and an enemy on each other tile within four steps. Returns the ids of both."""
    ada, spawn = scene.ada, scene.game.core.spawn_unit
    steps = [(dx, dy) for dx, dy in product(range(-4, 5), repeat=2) if 0 < abs(dx) + abs(dy) <= 4]
    tiles = [(ada.x + dx, ada.y + dy) for dx, dy in steps]
    size, level = len(scene.content.rules.army_levels), scene.content.rules.max_level
    army = [spawn(*tile, "heavy_tank", "rivet_gun", level, 0, ADA) for tile in tiles[:size]]
    return army, [spawn(*tile, "heavy_tank", "rivet_gun", level // 2, 0) for tile in tiles[size:]]


# Turns


@case("attach", "a snapshot of a full hold and full lists")
def _attach(scene: Scene) -> Costs:
    scene.fill(units(MAX_CARRIED))
    while True:
        scene.host.rest()
        yield scene.host.reattach(ADA)


@case(Verb.MOVE, "into another chunk, with a full hold", PLAIN)
def _cross(scene: Scene) -> Costs:
    scene.fill(units(MAX_CARRIED))
    for direction in cycle((EAST, WEST)):
        yield scene.do(Verb.MOVE, direction, expected=Outcome.MOVED)


@case(Verb.MOVE, "onto the largest pile, whose top is too large to take")
def _pick_up(scene: Scene) -> Costs:
    loose = MAX_CARRIED + MAX_ON_GROUND % MAX_CARRIED
    pile = units(loose) + carrier() * (MAX_ON_GROUND // MAX_CARRIED - 1)
    while True:
        scene.fill(units(1))
        inside = [(depth + 1, design) for depth, design in pile]
        scene.build(scene.ada.x + 1, scene.ada.y, {"kind": Kind.LOOT}, inside)
        yield scene.do(Verb.MOVE, EAST, expected=Outcome.MOVED)


@case(Verb.MOVE, "into a full shop, with a full hold")
def _enter_shop(scene: Scene) -> Costs:
    _open_shop(scene)
    while True:
        yield scene.do(Verb.MOVE, EAST, expected=Outcome.TRIGGERED)


@case(Verb.MOVE, "into a teleporter, with full lists")
def _touch_teleporter(scene: Scene) -> Costs:
    scene.build_trigger("teleporter")
    while True:
        yield scene.do(Verb.MOVE, EAST, expected=Outcome.TRIGGERED)


@case(Verb.MOVE, "into a chest, with full lists and every quest open")
def _open_chest(scene: Scene) -> Costs:
    scene.build_trigger("traveller_chest")
    while True:
        scene.make_veteran(ADA)
        yield scene.do(Verb.MOVE, EAST, expected=Outcome.TRIGGERED)


@case(Verb.WAIT, "with a full hold and army, among 28 enemies", PLAIN)
def _fight(scene: Scene) -> Costs:
    scene.fill(units(MAX_CARRIED))
    _surround(scene)
    while True:
        yield scene.do(Verb.WAIT, expected=Outcome.WAITED)


# Units and items


@case(Verb.DEPLOY, "a carrier of 999 units", PLAIN)
def _deploy(scene: Scene) -> Costs:
    while True:
        unit = scene.fill(carrier())[0]
        yield scene.do(Verb.DEPLOY, unit, scene.ada.x - 1, scene.ada.y)
        scene.do(Verb.DISBAND, unit)


@case(Verb.DISBAND, "a carrier of 999 units", PLAIN)
def _disband(scene: Scene) -> Costs:
    while True:
        unit = scene.fill(carrier())[0]
        scene.do(Verb.DEPLOY, unit, scene.ada.x - 1, scene.ada.y)
        yield scene.do(Verb.DISBAND, unit)


@case(Verb.USE, "a mega grenade among 28 enemies, from a full hold", PLAIN)
def _use(scene: Scene) -> Costs:
    _surround(scene)
    while True:
        scene.fill(items("mega_grenade", MAX_CARRIED - len(scene.content.rules.army_levels)))
        yield scene.do(Verb.USE, scene.in_slot())


@case(Verb.GIVE, "a mega powerup to a full army, from a full hold", PLAIN)
def _give(scene: Scene) -> Costs:
    army, _ = _surround(scene)
    while True:
        scene.fill(items("mega_force_screen", MAX_CARRIED))
        yield scene.do(Verb.GIVE, scene.in_slot(), army[-1])


@case(Verb.STOW, "in a full hold")
def _stow(scene: Scene) -> Costs:
    while True:
        scene.fill(units(MAX_CARRIED))
        yield scene.do(Verb.STOW, scene.in_slot())


@case(Verb.TARGET, "among 28 enemies", PLAIN)
def _target(scene: Scene) -> Costs:
    for enemy in cycle(_surround(scene)[1]):
        yield scene.do(Verb.TARGET, enemy)


@case(Verb.ORDER, "to go as far as it may, through 28 enemies", PLAIN)
def _order(scene: Scene) -> Costs:
    goal = pack_place(scene.ada.x + scene.content.rules.ally_wake_radius, scene.ada.y)
    for unit in cycle(_surround(scene)[0]):
        yield scene.do(Verb.ORDER, unit, Order.GO, goal)


@case(Verb.MERGE, "a carrier of 998 units into another")
def _merge(scene: Scene) -> Costs:
    while True:
        kept, other, *_ = scene.fill(units(1) + carrier(MAX_CARRIED - 2))
        yield scene.do(Verb.MERGE, kept, other)


@case(Verb.SWAP_TURRETS, "at the end of a full hold")
def _swap(scene: Scene) -> Costs:
    return _repeat(Verb.SWAP_TURRETS, "", scene, scene.ada.id, scene.fill(carrier())[-1])


@case(Verb.MOVE_SHOTS, "at the end of a full hold")
def _move_shots(scene: Scene) -> Costs:
    return _repeat(Verb.MOVE_SHOTS, "", scene, *scene.fill(carrier())[-2:], 1)


@case(Verb.LOAD, "a carrier of 998 units into another")
def _load(scene: Scene) -> Costs:
    while True:
        outer, inner, *_ = scene.fill(units(1) + carrier(MAX_CARRIED - 2))
        yield scene.do(Verb.LOAD, inner, outer)


@case(Verb.INSPECT, "an enemy, with a full hold and army", PLAIN)
def _inspect(scene: Scene) -> Costs:
    scene.fill(units(MAX_CARRIED))
    return _repeat(Verb.INSPECT, "", scene, _surround(scene)[1][0])


# Villages


@case(Verb.ANSWER, "a teleporter, with a full hold")
def _teleport(scene: Scene) -> Costs:
    scene.fill(units(MAX_CARRIED))
    ends = [(GREEN[0] + 1, GREEN[1]), (GREEN[0] + 20, GREEN[1])]
    for x, y in ends:
        scene.build(x, y, {"kind": Kind.TRIGGER, "trigger": "teleporter"})
    progress = scene.table.progress(scene.ada)
    progress.teleporters[-1] = pack_place(*ends[1])
    scene.table.save(scene.ada, progress)
    for end in cycle(ends):
        scene.do(Verb.MOVE, scene.direction_to(*end), expected=Outcome.TRIGGERED)
        yield scene.do(Verb.ANSWER, 0)


def _open_shop(scene: Scene) -> int:
    """The largest, with room for one thing more."""
    shop = scene.build_trigger("supply_shop")
    scene.do(Verb.MOVE, EAST, expected=Outcome.TRIGGERED)
    scene.dealings.grant(shop, units(scene.content.shops["supply"].capacity - 1))
    scene.fill(units(MAX_CARRIED - 1))
    return shop


@case(Verb.BUY, "from a full shop, into a full hold")
def _buy(scene: Scene) -> Costs:
    shop = _open_shop(scene)
    while True:
        ware = scene.dealings.goods(shop)[-1]["id"]
        yield scene.do(Verb.BUY, shop, ware)
        scene.do(Verb.SELL, shop, ware)


@case(Verb.SELL, "a carrier of 999 units, to a full shop")
def _sell(scene: Scene) -> Costs:
    shop = _open_shop(scene)
    while True:
        unit = scene.fill(carrier())[0]
        yield scene.do(Verb.SELL, shop, unit)
        scene.dealings.scrap(shop, unit)


def _open_trade(scene: Scene) -> tuple[int, int]:
    """Each offers all that they can carry. Returns the revision, and the id of Ada's largest thing."""
    if scene.table.mech(BO) is None:
        scene.add_players([GREEN])
    scene.do(Verb.TRADE, scene.ada.id, account=BO)
    scene.do(Verb.TRADE, scene.mech(BO).id)
    for account in (BO, ADA):
        ids = scene.fill(units(MAX_OFFERED - 1) + carrier(MAX_CARRIED - MAX_OFFERED), account)
        for thing in ids[:MAX_OFFERED]:
            scene.do(Verb.OFFER, thing, 1, account=account)
    return 2 * MAX_OFFERED, ids[MAX_OFFERED - 1]


@case(Verb.TRADE, "leaving a trade of 1,000 things a side")
def _trade(scene: Scene) -> Costs:
    _, other = scene.add_players([GREEN, GREEN])
    while True:
        _open_trade(scene)
        yield scene.do(Verb.TRADE, scene.mech(other).id)


@case(Verb.OFFER, "1,000 things a side")
def _offer(scene: Scene) -> Costs:
    _, thing = _open_trade(scene)
    while True:
        scene.do(Verb.OFFER, thing, 0)
        yield scene.do(Verb.OFFER, thing, 1)


@case(Verb.OFFER_CREDITS, "1,000 things a side")
def _offer_credits(scene: Scene) -> Costs:
    _open_trade(scene)
    return (scene.do(Verb.OFFER_CREDITS, credits) for credits in count(1))


@case(Verb.CONFIRM_TRADE, "1,000 things a side, again and again")
def _confirm(scene: Scene) -> Costs:
    revision, _ = _open_trade(scene)
    scene.do(Verb.CONFIRM_TRADE, revision)
    return _repeat(Verb.CONFIRM_TRADE, "", scene, revision)


@case(Verb.CONFIRM_TRADE, "exchanging 1,000 things a side")
def _exchange(scene: Scene) -> Costs:
    while True:
        revision, _ = _open_trade(scene)
        scene.do(Verb.CONFIRM_TRADE, revision, account=BO)
        yield scene.do(Verb.CONFIRM_TRADE, revision)


@case(Verb.CANCEL_TRADE, "1,000 things a side")
def _cancel(scene: Scene) -> Costs:
    while True:
        _open_trade(scene)
        yield scene.do(Verb.CANCEL_TRADE)


# Company


@case(Verb.SAY, "to a player on every tile in view, of whom ten have full lists")
def _say(scene: Scene) -> Costs:
    reach = range(-VIEW_RADIUS, VIEW_RADIUS + 1)
    crowd = scene.add_players((GREEN[0] + dx, GREEN[1] + dy) for dx in reach for dy in reach if dx or dy)
    for account in crowd[:10]:
        scene.make_veteran(account)
    return _repeat(Verb.SAY, LINE, scene)


@case(Verb.IGNORE, "in a full list of the names that are dearest to compare")
def _ignore(scene: Scene) -> Costs:
    for is_ignored in cycle((0, 1)):
        yield scene.do(Verb.IGNORE, is_ignored, text=dear_name(MAX_IGNORED - 1))


@case(Verb.REPORT, "after as many lines as a shard remembers, each from another player")
def _report(scene: Scene) -> Costs:
    for number in range(REMEMBERED_LINES):
        line = Chat("private", "\ud7a3" * 20 + str(number), LINE)
        scene.game._referee.chat.deliver(scene.ada, encode_notice(line))
    return _repeat(Verb.REPORT, ADDRESSED, scene)


for _verb, _text in (
    (Verb.TELL_PARTY, LINE),
    (Verb.WHISPER, ADDRESSED),
    (Verb.INVITE, dear_name(0)),
    (Verb.JOIN_PARTY, dear_name(0)),
    (Verb.LEAVE_PARTY, ""),
    (Verb.LEADERBOARD, ""),
):
    case(_verb, "with the longest names and text")(partial(_repeat, _verb, _text))
