from dataclasses import replace
from itertools import product

import pytest

from protocol.greed import Outcome
from store.world.commits import Location, Message
from tests.support.greed.game_harness import GameHarness
from tests.support.greed.maps import Hostile

KILLER = Hostile(turret="hammer")


def place_of(mech):
    return mech.x, mech.y


def flood(harness, x, y):
    """Leave no footing within reach of a tile."""
    for place in product(range(x - 40, x + 41), range(y - 40, y + 41)):
        harness.land.map.terrain[place] = ("water", 0)


def play(harness, keys, account=1):
    turns = harness.players[account].press(keys)
    harness.tick(2 * len(keys) - 1)
    return [turn.outcome for turn in turns]


def test_a_newcomer_gets_the_starter_mech_at_their_start():
    harness = GameHarness(starts=[(300, 40)])
    me = harness.join().view.me
    assert (me.name, me.base, me.turret, me.credits) == ("player 1", "walker", "fist", 1000)
    assert (place_of(me), harness.locations[1], set(harness.present)) == ((300, 40), Location("1,0"), {1})
    assert harness.ledger == {"units.created": 1, "credits.created": 1000}


def test_an_arrival_takes_the_nearest_free_tile_on_its_side_of_a_wall():
    harness = GameHarness(".#.. .#.. .#..")
    assert [place_of(harness.join(account).view.me) for account in (1, 2, 3)] == [(0, 0), (0, 1), (0, 2)]


def test_a_newcomer_whose_start_is_full_is_sent_to_another():
    harness = GameHarness("#.# ###", starts=[(1, 0), (500, 500)])
    harness.join(1)
    assert place_of(harness.join(2).view.me) == (500, 500)
    assert harness.ledger["units.created"] == 2


def test_a_mech_comes_back_as_it_left():
    harness = GameHarness("..h", h=Hostile("boat"))
    harness.join()
    play(harness, "e")
    before = harness.mech()
    harness.log_out()
    assert (harness.mech(), set(harness.present)) == (None, set())
    harness.restart()
    harness.join()
    assert harness.mech() == before
    assert before.hp == 900


def test_walking_into_another_zone_moves_the_stored_location():
    harness = GameHarness(starts=[(255, 0)])
    harness.join()
    assert play(harness, "e") == [Outcome.MOVED]
    assert harness.locations[1] == Location("1,0")


def test_a_player_sees_the_blow_and_respawns_repaired_in_the_nearest_village():
    harness = GameHarness(".h", villages=[(900, 900), (300, 20), (20, 600)], h=KILLER)
    player = harness.join()
    play(harness, ".")
    assert (player.view.me.hp, place_of(player.view.me)) == (0, (0, 0))
    harness.settle()
    me = player.view.me
    assert (place_of(me), me.hp, me.deaths, harness.locations[1]) == ((300, 20), 1000, 1, Location("1,0"))
    assert 900 <= me.credits == 1000 - harness.ledger["credits.destroyed"] <= 950


def load_village(harness):
    """Leaves another player beside its tile."""
    harness.join(2)
    harness.teleport(2, 302, 20)


def test_a_respawn_on_loaded_land_needs_no_message_and_no_new_attachment():
    harness = GameHarness(".h", villages=[(300, 20)], h=KILLER)
    load_village(harness)
    player = harness.join()
    route = player.route
    play(harness, ".")
    harness.tick()
    me, other = player.view.me, harness.players[2].view
    assert (place_of(me), me.hp, me.deaths, harness.locations[1]) == ((300, 20), 1000, 1, Location("1,0"))
    assert (player.route, any(harness.inboxes.values()), bool(me.shield_until)) == (route, False, True)
    assert player.view.entities.keys() == other.entities.keys() == {me.id, other.me.id}
    assert all(player.view.tile(300 + dx, 20 + dy) for dx, dy in product((-12, 12), repeat=2))
    assert play(harness, "s") == [Outcome.MOVED]


@pytest.mark.parametrize("is_loaded", [False, True])
@pytest.mark.parametrize("ticks", range(5))
def test_a_crash_at_any_point_of_a_respawn_costs_one_death(ticks, is_loaded):
    harness = GameHarness(".h", villages=[(300, 20)], h=KILLER)
    if is_loaded:
        load_village(harness)
    harness.join()
    play(harness, ".")
    credits = harness.mech().credits
    harness.tick(ticks)
    harness.restart()
    harness.settle()
    mech = harness.mech()
    assert (place_of(mech), mech.hp, mech.deaths, mech.credits) == ((300, 20), 1000, 1, credits)


def test_logging_out_as_a_wreck_only_puts_the_respawn_off():
    harness = GameHarness(".h", villages=[(300, 20)], h=KILLER)
    harness.join()
    play(harness, ".")
    harness.log_out()
    me = harness.join().view.me
    assert (place_of(me), me.hp, me.deaths) == ((300, 20), 1000, 1)


def test_a_teleport_lands_the_same_mech_and_says_where():
    harness = GameHarness()
    harness.land.map.terrain[700, 700] = ("wall", 0)
    before = harness.join().view.me.id
    receipt = harness.teleport(1, 700, 700)
    assert receipt.outcome == "landed"
    assert abs(receipt.x - 700) + abs(receipt.y - 700) == 1
    assert (harness.mech().id, place_of(harness.players[1].view.me)) == (before, place_of(receipt))


def test_a_teleport_to_where_there_is_no_room_leaves_the_mech_where_it_was():
    harness = GameHarness(starts=[(5, 6)])
    flood(harness, 700, 700)
    harness.join()
    assert harness.teleport(1, 700, 700).outcome == "no_room"
    assert (place_of(harness.mech()), harness.locations[1]) == ((5, 6), Location("0,0"))


def test_a_teleport_misses_a_mech_that_is_not_there():
    assert GameHarness().teleport(1, 9, 9, zone="0,0").outcome == "missed"


def test_messages_keep_their_order_while_the_first_waits_for_land():
    harness = GameHarness(starts=[(100, 100)])
    harness.log_in(1)
    harness.tick()
    assert place_of(harness.teleport(1, 400, 400)) == (400, 400)


def test_a_mech_that_left_its_start_at_once_keeps_its_id_to_itself():
    harness = GameHarness(starts=[(100, 100)])
    harness.log_in(1)
    harness.tick()
    harness.teleport(1, 700, 700)
    harness.restart()
    harness.join(2)
    assert harness.mech(1).id != harness.mech(2).id


def test_only_the_land_around_a_player_is_generated_and_only_once():
    harness = GameHarness(starts=[(100, 100)])
    harness.tick(3)
    assert (harness.land.generated, harness.open_zones) == ([], [])
    harness.join()
    assert sorted(harness.land.generated) == list(product((2, 3, 4), repeat=2))
    play(harness, "w" * 12)
    assert len(harness.land.generated) == 9
    play(harness, "w" + "e" * 9 + "w" * 9)
    assert sorted(harness.land.generated) == [(1, 2), (1, 3), *product((2, 3, 4), repeat=2)]


def test_a_deserted_zone_closes_and_comes_back_as_it_was_left():
    harness = GameHarness(".h.+g", h=Hostile("frail", credits=3), g=Hostile("boat"))
    harness.join()
    play(harness, "e")
    before = harness.entities()
    harness.log_out()
    for _ in range(3):
        harness.checkpoint_all()
    assert ("0,0" in harness.open_zones, harness.entities()) == (False, {})
    harness.land.generated.clear()
    harness.join()
    assert (harness.entities(), harness.land.generated) == (before, [])


@pytest.mark.parametrize("checkpointed", [False, True])
def test_a_restart_brings_back_the_players_and_their_surroundings(checkpointed):
    harness = GameHarness("...h", h=Hostile(turret="feather"))
    harness.join()
    play(harness, "e.")
    if checkpointed:
        harness.checkpoint_all()
    before = harness.entities()
    harness.restart()
    harness.settle()
    assert (harness.entities(), set(harness.present)) == (before, {1})
    assert play(harness, "s") == [Outcome.MOVED]


@pytest.mark.parametrize("damage", [lambda entry: entry[:5], lambda entry: entry + b"\xee"])
def test_a_corrupt_journal_is_quarantined(damage):
    harness = GameHarness()
    harness.join()
    *intact, last = harness.zones["0,0"].journal
    damaged = damage(last)
    harness.zones["0,0"] = replace(harness.zones["0,0"], journal=(*intact, damaged))
    harness.restart()
    harness.tick()
    (item,) = harness.quarantined
    assert (item.zone, item.corrected_zone()[1][-1]) == ("0,0", damaged)


@pytest.mark.parametrize("body", [b"", b"\xc1", b"\x80", b"\x81\x01\x02", b"\x81\x90\x01"])
def test_an_unreadable_message_is_quarantined(body):
    harness = GameHarness()
    harness.post("0,0", Message(1, body))
    harness.tick()
    (item,) = harness.quarantined
    assert (item.what, item.data, harness.inboxes["0,0"]) == ("a message for account 1", [body], [])
