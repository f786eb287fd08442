"""What holds at every tick, whatever players do."""

from collections import Counter
from random import Random

import pytest

from protocol.greed import Kind, Outcome, Verb
from protocol.greed.limits import MAX_CARRIED, MAX_NESTING
from tests.support.greed.border import BORDER, BorderHarness
from tests.support.greed.items import item, unit
from tests.support.greed.maps import Hostile, Mech
from tests.support.greed.random_actions import send_random_action
from tests.support.greed.random_battle import BASES, CONTENT, TURRETS, RandomBattle

STANDING = (Kind.MECH, Kind.ALLY, Kind.HOSTILE)
GOODS = (Kind.UNIT, Kind.ITEM)


def holders(battle):
    """All that exists, the mechs that are away included. A spawner holds only blueprints."""
    core = battle.harness.core
    everything = [*core.entities().values(), *map(core.describe_record, battle.away.values())]
    return [entity for entity in everything if entity["kind"] != Kind.NEST]


def goods_of(holder):
    return [thing for thing in holder["inventory"] if thing["kind"] in GOODS]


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


def check(battle):
    entities = holders(battle)
    assert_balances(
        [each for holder in entities for each in (holder, *goods_of(holder))], battle.harness.ledger
    )
    for holder in entities:
        assert_within_limits(holder)
    away = {battle.harness.ids[name] for name in battle.away}
    tiles = [(e["x"], e["y"]) for e in entities if e["kind"] != Kind.LOOT and e["id"] not in away]
    assert len(set(tiles)) == len(tiles)
    tags = {(e["id"], thing["id"]) for e in entities for thing in e["inventory"] if thing["kind"] == Kind.TAG}
    assert tags >= {(e["owner"], e["id"]) for e in entities if e["kind"] == Kind.ALLY}


@pytest.mark.parametrize("seed", range(2))
def test_what_exists_equals_the_ledger_and_stays_within_its_limits(seed):
    battle = RandomBattle(seed, hostiles=10 * seed, spread=4 + 2 * seed)
    for _ in battle.run(160):
        check(battle)
    assert min(battle.harness.ledger[f"{asset}.destroyed"] for asset in ("units", "items")) > 0


def test_a_battle_has_each_free_action_both_done_and_refused():
    battle = RandomBattle(1, hostiles=10, spread=6)
    list(battle.run(300))
    free = {verb for verb in Verb if not (verb.takes_turn or verb.is_scripted)}
    assert {turn.verb for turn in battle.turns if turn.outcome == Outcome.DONE} == free
    assert {turn.verb for turn in battle.turns if (turn.outcome or 0) > Outcome.QUEUE_FULL} >= free - {
        Verb.GIVE_UP
    }


def act_at_the_border(border, name, random):
    harness = border.side_of(name)
    player, roll = harness.players[name], random.random()
    if harness.core.is_wrecked(player.account):
        harness.core.repair(player.account)
    elif roll < 0.15:
        carrier = unit(random.choice(BASES), random.choice(TURRETS), unit("frail"))
        harness.api.grant(
            harness.ids[name], random.choice((carrier, item(random.choice(list(CONTENT.items)))))
        )
    elif player.busy or not player.client.attached:
        return
    elif roll < 0.5:
        across = "e" if player.view.me.x < BORDER else "w"
        player.press(random.choice(across * 3 + "n." + "s" * (player.view.me.y < 4)))
    else:
        send_random_action(player.client, random)


@pytest.mark.parametrize("seed", range(2))
def test_what_exists_equals_the_ledger_across_a_border(seed):
    border, random = BorderHarness(CONTENT, "wilds"), Random(seed)
    for y, name in enumerate("ABC"):
        border.add(name, y - 2, y, Mech("speed_200", "pistol", credits=100))
    for x in range(-4, 4):
        border.add("h", x, 6, Hostile("frail", "pistol", credits=3))
    visited = set()
    for _ in range(400):
        for name in "ABC":
            act_at_the_border(border, name, random)
            visited.add((name, name in border.sides[0].players))
        border.tick()
        ledger = Counter()
        for harness in border.sides:
            harness.ledger.update(harness.core.take_ledger())
            ledger.update(harness.ledger)
        owned = [e for harness in border.sides for e in harness.entities().values() if not e["ghost"]]
        assert_balances([each for holder in owned for each in (holder, *goods_of(holder))], ledger)
    assert len(visited) == 6
