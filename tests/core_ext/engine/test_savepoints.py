"""A rollback leaves no trace in memory, in the journal or in any view."""

from random import Random

import pytest

from core_ext.greed.core import DISBANDING
from protocol.greed import Kind
from protocol.greed.notices import Info, encode_notice
from tests.support.armoury import item, unit
from tests.support.brawl import CONTENT, Brawl
from tests.support.ghosts import BORDER, Border
from tests.support.maps import Mech


def meddle(arena, random):
    """Any one thing that a rule can do to the core."""
    core, dealings = arena.core, arena.dealings
    entities = list(core.entities().values())
    if not (mechs := [each for each in entities if each["account"]]):
        return
    mech, other, victim = random.choice(mechs), random.choice(mechs), random.choice(entities)
    account = mech["account"]
    goods = [thing["id"] for thing in mech["hold"] if thing["depth"] == 0 and thing["kind"] != Kind.TAG]
    blow = {"victim": victim["id"], "attacker": mech["id"], "army": victim["owner"] or mech["id"]}
    blow |= {"account": account, "damage": random.choice((1, 500)), "order": 0, "goal": 0, "x": 0, "y": 0}
    blow |= {"effect": random.choice((0, 0, 1, 2, DISBANDING)), "item": random.choice(list(CONTENT.items))}
    random.choice(
        [
            lambda: dealings.grant(mech["id"], unit("frail", "pistol", item()), random.choice((5, 2**31))),
            lambda: dealings.scrap(mech["id"], random.choice(goods or [0])),
            lambda: dealings.exchange(account, other["account"], (goods[:2], 1), ([], 0)),
            lambda: dealings.award(account, 4000),
            lambda: dealings.set_notes(account, random.randbytes(random.randrange(200))),
            lambda: dealings.tell(account, encode_notice(Info("never"))),
            lambda: dealings.ambush(account, unit("frail", "pistol", item(), kind=Kind.HOSTILE)),
            lambda: dealings.write_off(1, 2, 3),
            lambda: core.land_blow(blow),
            lambda: core.land_blow(blow),
            lambda: core.park_army(account),
            lambda: core.wake(account),
            lambda: core.take_out(account),
            lambda: core.put_in(other["x"], other["y"], core.take_out(account), on_foot=True),
        ]
    )()


@pytest.mark.parametrize("seed", range(3))
def test_changes_that_are_rolled_back_are_neither_saved_nor_shown(seed):
    random = Random(seed)
    brawl = Brawl(seed, hostiles=20, spread=5)
    arena, stir = brawl.arena, brawl._stir

    def stir_and_meddle():
        stir()
        before = arena.entities()
        arena.core.open_savepoint()
        for _ in range(random.randint(1, 8)):
            meddle(arena, random)
        arena.core.roll_back()
        assert arena.entities() == before

    brawl._stir = stir_and_meddle
    for tick in brawl.run(70):
        live = arena.entities()
        if tick % 3 == 0:
            assert arena.recovered().entities() == live
        for player in arena.players.values():
            if player.frame and player.route and arena.core.position_of(player.account):
                shown = {key: (each.x, each.y, each.hp) for key, each in player.view.entities.items()}
                assert shown == {key: (live[key]["x"], live[key]["y"], live[key]["hp"]) for key in shown}
                assert Info("never") not in player.client.notices
        everything = [*live.values(), *map(arena.core.describe_traveller, brawl.away.values())]
        holders = [each for each in everything if each["kind"] != Kind.NEST]
        credits = sum(each.get("credits", 0) for holder in holders for each in (holder, *holder["hold"]))
        assert credits == arena.ledger["credits.created"] - arena.ledger["credits.destroyed"]


def test_a_traveller_whose_landing_is_rolled_back_is_a_ghost_again_and_can_land_later():
    border = Border()
    border.add("A", -1, 2, Mech())
    border.tick(2)
    west, east = border.sides
    west.players["A"].press("e")
    west.tick()
    ((_, _, place, record),) = west.core.take_departures()
    before = east.entities()
    east.core.open_savepoint()
    assert east.core.put_in(*place, record, on_foot=True) == (BORDER, 2)
    east.core.roll_back()
    east.tick()
    assert (east.entities(), east.core.position_of(1)) == (before, None)
    assert east.recovered().entities() == {}
    assert east.core.put_in(*place, record, on_foot=True) == (BORDER, 2)
