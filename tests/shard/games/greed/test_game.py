from itertools import product

import pytest

from protocol.greed import Outcome
from store.world.commits import Location, Message
from tests.support.greed.game_harness import Host
from tests.support.greed.maps import Hostile

KILLER = Hostile(turret="hammer")


def place_of(mech):
    return mech.x, mech.y


def flood(host, x, y):
    """Leave no footing within reach of a tile."""
    for place in product(range(x - 40, x + 41), range(y - 40, y + 41)):
        host.land.map.terrain[place] = ("water", 0)


def play(host, keys, account=1):
    turns = host.players[account].press(keys)
    host.tick(2 * len(keys) - 1)
    return [turn.outcome for turn in turns]


def test_a_newcomer_gets_the_starter_mech_at_their_start():
    host = Host(starts=[(300, 40)])
    me = host.join().view.me
    assert (me.name, me.base, me.turret, me.credits) == ("player 1", "walker", "fist", 1000)
    assert (place_of(me), host.locations[1], host.present) == ((300, 40), Location("1,0"), {1})
    assert host.ledger == {"units.created": 1, "credits.created": 1000}


def test_an_arrival_takes_the_nearest_free_tile_on_its_side_of_a_wall():
    host = Host(".#.. .#.. .#..")
    assert [place_of(host.join(account).view.me) for account in (1, 2, 3)] == [(0, 0), (0, 1), (0, 2)]


def test_a_newcomer_whose_start_is_full_is_sent_to_another():
    host = Host("#.# ###", starts=[(1, 0), (500, 500)])
    host.join(1)
    assert place_of(host.join(2).view.me) == (500, 500)
    assert host.ledger["units.created"] == 2


def test_a_mech_comes_back_as_it_left():
    host = Host("..h", h=Hostile("boat"))
    host.join()
    play(host, "e")
    before = host.mech()
    host.log_out()
    assert (host.mech(), host.present) == (None, set())
    host.restart()
    host.join()
    assert host.mech() == before
    assert before.hp == 900


def test_walking_into_another_zone_moves_the_stored_location():
    host = Host(starts=[(255, 0)])
    host.join()
    assert play(host, "e") == [Outcome.MOVED]
    assert host.locations[1] == Location("1,0")


def test_a_player_sees_the_blow_and_wakes_repaired_in_the_nearest_village():
    host = Host(".h", villages=[(900, 900), (300, 20), (20, 600)], h=KILLER)
    player = host.join()
    play(host, ".")
    assert (player.view.me.hp, place_of(player.view.me)) == (0, (0, 0))
    host.settle()
    me = player.view.me
    assert (place_of(me), me.hp, me.deaths, host.locations[1]) == ((300, 20), 1000, 1, Location("1,0"))
    assert 900 <= me.credits == 1000 - host.ledger["credits.destroyed"] <= 950


@pytest.mark.parametrize("ticks", range(5))
def test_a_crash_at_any_point_of_a_revival_costs_one_death(ticks):
    host = Host(".h", villages=[(300, 20)], h=KILLER)
    host.join()
    play(host, ".")
    credits = host.mech().credits
    host.tick(ticks)
    host.restart()
    host.settle()
    mech = host.mech()
    assert (place_of(mech), mech.hp, mech.deaths, mech.credits) == ((300, 20), 1000, 1, credits)


def test_logging_out_as_a_wreck_only_puts_the_revival_off():
    host = Host(".h", villages=[(300, 20)], h=KILLER)
    host.join()
    play(host, ".")
    host.log_out()
    me = host.join().view.me
    assert (place_of(me), me.hp, me.deaths) == ((300, 20), 1000, 1)


def test_a_teleport_lands_the_same_mech_and_says_where():
    host = Host()
    host.land.map.terrain[700, 700] = ("wall", 0)
    before = host.join().view.me.id
    receipt = host.teleport(1, 700, 700)
    assert receipt.outcome == "landed"
    assert abs(receipt.x - 700) + abs(receipt.y - 700) == 1
    assert (host.mech().id, place_of(host.players[1].view.me)) == (before, place_of(receipt))


def test_a_teleport_to_where_there_is_no_room_leaves_the_mech_where_it_was():
    host = Host(starts=[(5, 6)])
    flood(host, 700, 700)
    host.join()
    assert host.teleport(1, 700, 700).outcome == "no_room"
    assert (place_of(host.mech()), host.locations[1]) == ((5, 6), Location("0,0"))


def test_a_teleport_misses_a_mech_that_is_not_there():
    assert Host().teleport(1, 9, 9, zone="0,0").outcome == "missed"


def test_mail_keeps_its_order_while_the_first_message_waits_for_land():
    host = Host(starts=[(100, 100)])
    host.log_in(1)
    host.tick()
    assert place_of(host.teleport(1, 400, 400)) == (400, 400)


def test_a_mech_that_left_its_start_at_once_keeps_its_id_to_itself():
    host = Host(starts=[(100, 100)])
    host.log_in(1)
    host.tick()
    host.teleport(1, 700, 700)
    host.restart()
    host.join(2)
    assert host.mech(1).id != host.mech(2).id


def test_only_the_land_around_a_player_is_generated_and_only_once():
    host = Host(starts=[(100, 100)])
    host.tick(3)
    assert (host.land.generated, host.open_zones) == ([], set())
    host.join()
    assert sorted(host.land.generated) == list(product((2, 3, 4), repeat=2))
    play(host, "w" * 5 + "e" * 5 + "w" * 5)
    assert sorted(host.land.generated) == list(product((1, 2, 3, 4), (2, 3, 4)))


def test_a_deserted_zone_closes_and_comes_back_as_it_was_left():
    host = Host(".h.+g", h=Hostile("frail", credits=3), g=Hostile("boat"))
    host.join()
    play(host, "e")
    before = host.entities()
    host.log_out()
    for _ in range(3):
        host.tidy()
    assert ("0,0" in host.open_zones, host.entities()) == (False, {})
    host.land.generated.clear()
    host.join()
    assert (host.entities(), host.land.generated) == (before, [])


@pytest.mark.parametrize("tidied", [False, True])
def test_a_restart_brings_back_the_players_and_their_surroundings(tidied):
    host = Host("...h", h=Hostile(turret="feather"))
    host.join()
    play(host, "e.")
    if tidied:
        host.tidy()
    before = host.entities()
    host.restart()
    host.settle()
    assert (host.entities(), host.present) == (before, {1})
    assert play(host, "s") == [Outcome.MOVED]


@pytest.mark.parametrize("damage", [lambda entry: entry[:5], lambda entry: entry + b"\xee"])
def test_a_corrupt_journal_is_set_aside(damage):
    host = Host()
    host.join()
    host.zones["0,0"].journal[-1] = damage(host.zones["0,0"].journal[-1])
    damaged = host.zones["0,0"].journal[-1]
    host.restart()
    host.tick()
    (item,) = host.set_aside
    assert (item.zone, item.corrected_zone()[1][-1]) == ("0,0", damaged)


@pytest.mark.parametrize("body", [b"", b"\xc1", b"\x80", b"\x81\x01\x02", b"\x81\x90\x01"])
def test_an_unreadable_message_is_set_aside(body):
    host = Host()
    host.zones["0,0"].inbox.append(Message(1, body))
    host.tick()
    (item,) = host.set_aside
    assert (item.what, item.data, host.zones["0,0"].inbox) == ("a message for account 1", [body], [])
