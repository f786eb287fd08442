"""A rollback leaves no trace in memory, in the journal or in any view."""

from random import Random

import pytest

from core_ext.greed.core import DISBANDING
from protocol.greed import Kind
from protocol.greed.notices import Info, encode_notice
from tests.support.greed.border import BORDER, BorderHarness
from tests.support.greed.items import item, unit
from tests.support.greed.maps import Mech
from tests.support.greed.random_battle import CONTENT, RandomBattle


def meddle(harness, random):
    """Any one thing that a rule can do to the core."""
    core, api = harness.core, harness.api
    entities = list(core.entities().values())
    if not (mechs := [each for each in entities if each["account"]]):
        return
    mech, other, victim = random.choice(mechs), random.choice(mechs), random.choice(entities)
    account = mech["account"]
    goods = [thing["id"] for thing in mech["inventory"] if thing["depth"] == 0 and thing["kind"] != Kind.TAG]
    blow = {"victim": victim["id"], "attacker": mech["id"], "army": victim["owner"] or mech["id"]}
    blow |= {"account": account, "damage": random.choice((1, 500)), "order": 0, "goal": 0, "x": 0, "y": 0}
    blow |= {"effect": random.choice((0, 0, 1, 2, DISBANDING)), "item": random.choice(list(CONTENT.items))}
    random.choice(
        [
            lambda: api.grant(mech["id"], unit("frail", "pistol", item()), random.choice((5, 2**31))),
            lambda: api.scrap(mech["id"], random.choice(goods or [0])),
            lambda: api.exchange(account, other["account"], (goods[:2], 1), ([], 0)),
            lambda: api.award(account, 4000),
            lambda: api.set_notes(account, random.randbytes(random.randrange(200))),
            lambda: api.send_notice(account, encode_notice(Info("never"))),
            lambda: api.ambush(account, unit("frail", "pistol", item(), kind=Kind.HOSTILE)),
            lambda: api.write_off(1, 2, 3),
            lambda: core.apply_blow(blow),
            lambda: core.apply_blow(blow),
            lambda: core.pack_army(account),
            lambda: core.finish_spawn(account),
            lambda: core.extract_player(account),
            lambda: core.insert_entity(other["x"], other["y"], core.extract_player(account), on_foot=True),
        ]
    )()


@pytest.mark.parametrize("seed", range(3))
def test_changes_that_are_rolled_back_are_neither_saved_nor_shown(seed):
    random = Random(seed)
    battle = RandomBattle(seed, hostiles=20, spread=5)
    harness, act = battle.harness, battle._act

    def act_and_roll_back():
        act()
        before = harness.entities()
        harness.core.open_savepoint()
        for _ in range(random.randint(1, 8)):
            meddle(harness, random)
        harness.core.roll_back()
        assert harness.entities() == before

    battle._act = act_and_roll_back
    for tick in battle.run(70):
        live = harness.entities()
        if tick % 3 == 0:
            assert harness.recovered().entities() == live
        for player in harness.players.values():
            if player.frame and player.route and harness.core.position_of(player.account):
                shown = {key: (each.x, each.y, each.hp) for key, each in player.view.entities.items()}
                assert shown == {key: (live[key]["x"], live[key]["y"], live[key]["hp"]) for key in shown}
                assert Info("never") not in player.client.notices
        everything = [*live.values(), *map(harness.core.describe_record, battle.away.values())]
        holders = [each for each in everything if each["kind"] != Kind.NEST]
        credits = sum(each.get("credits", 0) for holder in holders for each in (holder, *holder["inventory"]))
        assert credits == harness.ledger["credits.created"] - harness.ledger["credits.destroyed"]


def test_an_entity_whose_arrival_is_rolled_back_is_a_ghost_again_and_can_land_later():
    border = BorderHarness()
    border.add("A", -1, 2, Mech())
    border.tick(2)
    west, east = border.sides
    west.players["A"].press("e")
    west.tick()
    ((_, _, place, record),) = west.core.take_departures()
    before = east.entities()
    east.core.open_savepoint()
    assert east.core.insert_entity(*place, record, on_foot=True) == (BORDER, 2)
    east.core.roll_back()
    east.tick()
    assert (east.entities(), east.core.position_of(1)) == (before, None)
    assert east.recovered().entities() == {}
    assert east.core.insert_entity(*place, record, on_foot=True) == (BORDER, 2)
