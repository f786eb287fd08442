"""What holds at every tick, whatever players do."""

from collections import Counter
from random import Random

import pytest

from protocol.greed import FIRST_SCRIPTED_VERB, MAX_CARRIED, MAX_NESTING, Kind, Outcome, Verb
from tests.support.armoury import item, unit
from tests.support.brawl import BASES, CONTENT, TURRETS, Brawl
from tests.support.ghosts import BORDER, Border
from tests.support.maps import Hostile, Mech
from tests.support.whims import act_on_a_whim

STANDING = (Kind.MECH, Kind.ALLY, Kind.HOSTILE)
GOODS = (Kind.UNIT, Kind.ITEM)


def holders(brawl):
    """All that exists, the mechs that are away included. A nest holds only plans."""
    core = brawl.arena.core
    everything = [*core.entities().values(), *map(core.describe_traveller, brawl.away.values())]
    return [entity for entity in everything if entity["kind"] != Kind.NEST]


def goods_of(holder):
    return [thing for thing in holder["hold"] if thing["kind"] in GOODS]


def assert_balances(everything, ledger):
    kinds = Counter(each["kind"] for each in everything)
    held = {
        "units": sum(kinds[kind] for kind in (*STANDING, Kind.UNIT)),
        "items": kinds[Kind.ITEM],
        "credits": sum(each.get("credits", 0) for each in everything),
    }
    assert held == {asset: ledger[f"{asset}.created"] - ledger[f"{asset}.destroyed"] for asset in held}
    assert len({each["id"] for each in everything}) == len(everything)


def assert_within_limits(holder):
    goods = goods_of(holder)
    assert len(goods) <= MAX_CARRIED
    deepest = MAX_NESTING - (holder["kind"] in (Kind.ALLY, Kind.HOSTILE))
    assert all(thing["depth"] <= deepest for thing in goods)
    assert all(0 < thing["hp"] <= thing["max_hp"] for thing in goods if thing["kind"] == Kind.UNIT)
    assert 0 <= holder["hp"] <= holder["max_hp"]
    if holder["kind"] == Kind.MECH:
        slotted = [thing for thing in goods if "slot" in thing]
        assert len({thing["slot"] for thing in slotted}) == len(slotted)
        assert all(thing["depth"] == 0 and thing["slot"] <= holder["slots"] for thing in slotted)


def check(brawl):
    entities = holders(brawl)
    assert_balances([each for holder in entities for each in (holder, *goods_of(holder))], brawl.arena.ledger)
    for holder in entities:
        assert_within_limits(holder)
    away = {brawl.arena.ids[name] for name in brawl.away}
    tiles = [(e["x"], e["y"]) for e in entities if e["kind"] != Kind.LOOT and e["id"] not in away]
    assert len(set(tiles)) == len(tiles)
    tags = {(e["id"], thing["id"]) for e in entities for thing in e["hold"] if thing["kind"] == Kind.TAG}
    assert tags >= {(e["owner"], e["id"]) for e in entities if e["kind"] == Kind.ALLY}


@pytest.mark.parametrize("seed", range(2))
def test_holdings_equal_the_ledger_and_stay_within_their_limits(seed):
    brawl = Brawl(seed, hostiles=10 * seed, spread=4 + 2 * seed)
    for _ in brawl.run(160):
        check(brawl)
    assert min(brawl.arena.ledger[f"{asset}.destroyed"] for asset in ("units", "items")) > 0


def test_a_brawl_has_each_free_action_both_done_and_refused():
    brawl = Brawl(1, hostiles=10, spread=6)
    list(brawl.run(300))
    free = {verb for verb in Verb if Verb.WAIT < verb < FIRST_SCRIPTED_VERB}
    assert {turn.verb for turn in brawl.turns if turn.outcome == Outcome.DONE} == free
    assert {turn.verb for turn in brawl.turns if (turn.outcome or 0) > Outcome.QUEUE_FULL} == free


def stir_at_the_border(border, name, random):
    arena = border.side_of(name)
    player, roll = arena.players[name], random.random()
    if arena.core.is_wrecked(player.account):
        arena.core.repair(player.account)
    elif roll < 0.15:
        carrier = unit(random.choice(BASES), random.choice(TURRETS), unit("frail"))
        arena.dealings.grant(
            arena.ids[name], random.choice((carrier, item(random.choice(list(CONTENT.items)))))
        )
    elif player.busy or not player.client.attached:
        return
    elif roll < 0.5:
        across = "e" if player.view.me.x < BORDER else "w"
        player.press(random.choice(across * 3 + "n." + "s" * (player.view.me.y < 4)))
    else:
        act_on_a_whim(player.client, random)


@pytest.mark.parametrize("seed", range(2))
def test_holdings_equal_the_ledger_across_a_border(seed):
    border, random = Border(CONTENT, "wilds"), Random(seed)
    for y, name in enumerate("ABC"):
        border.add(name, y - 2, y, Mech("speed_200", "pistol", credits=100))
    for x in range(-4, 4):
        border.add("h", x, 6, Hostile("frail", "pistol", credits=3))
    visited = set()
    for _ in range(400):
        for name in "ABC":
            stir_at_the_border(border, name, random)
            visited.add((name, name in border.sides[0].players))
        border.tick()
        ledger = Counter()
        for arena in border.sides:
            arena.ledger.update(arena.core.take_ledger())
            ledger.update(arena.ledger)
        owned = [e for arena in border.sides for e in arena.entities().values() if not e["ghost"]]
        assert_balances([each for holder in owned for each in (holder, *goods_of(holder))], ledger)
    assert len(visited) == 6
