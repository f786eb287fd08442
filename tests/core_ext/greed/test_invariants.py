"""What holds at every tick, whatever players do."""

from collections import Counter

import pytest

from protocol.greed import FIRST_SCRIPTED_VERB, MAX_CARRIED, MAX_NESTING, Kind, Outcome, Verb
from tests.support.brawl import Brawl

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


@pytest.mark.parametrize("seed", range(4))
def test_holdings_equal_the_ledger_and_stay_within_their_limits(seed):
    brawl = Brawl(seed, hostiles=10 * seed, spread=4 + 2 * seed)
    for _ in brawl.run(200):
        check(brawl)
    assert min(brawl.arena.ledger[f"{asset}.destroyed"] for asset in ("units", "items")) > 0


def test_a_brawl_has_each_free_action_both_done_and_refused():
    brawl = Brawl(1, hostiles=10, spread=6)
    list(brawl.run(300))
    free = {verb for verb in Verb if Verb.WAIT < verb < FIRST_SCRIPTED_VERB}
    assert {turn.verb for turn in brawl.turns if turn.outcome == Outcome.DONE} == free
    assert {turn.verb for turn in brawl.turns if (turn.outcome or 0) > Outcome.QUEUE_FULL} == free
