"""What a player is told of a death, giving up, and the commands that were waiting."""

import pytest

from protocol.greed import Outcome
from protocol.greed.notices import Death, Info
from tests.support.greed.maps import Hostile
from tests.support.greed.town_content import TOWN

VILLAGE = 40, 40
EXECUTIONER = Hostile("boat", "hammer")


def wake(world, name="A"):
    player = world.players[name]
    world.run_until(lambda: player.client.attached and player.view.me.deaths and player.view.me.hp)
    world.settle()
    return player


def test_a_death_names_its_cause_and_its_cost(town):
    world = town("Ah", h=EXECUTIONER)
    world.players["A"].press(".")
    player = wake(world)
    fine = TOWN.rules.starter_credits - player.view.me.credits
    cause = "A level 1 turret base (h) destroyed your mech."
    assert player.heard(Death) == [Death(cause, fine, [])]
    assert player.heard(Info)[-1].text == f"{cause} You lost {fine} credits."


def test_it_names_the_things_that_were_lost(town):
    world = town("A")
    world.give("A", *["kit"] * 4, *["plates"] * 5)
    world.do("A", "give_up")
    player = wake(world)
    assert [death.things for death in player.heard(Death)] == [["4x kit"]]
    assert [thing.item for thing in player.things] == ["plates"] * 5


def duel(town, drawing):
    world = town(drawing, ground="wilds")
    world.pass_time(60)
    world.play(".")
    assert world.play("w", "B") == [Outcome.ATTACKED]
    return world


def test_it_names_a_player_on_another_shard(town):
    world = duel(town, "A|B")
    world.game_of("B").api.award(world.game_of("B").entities.get(world.ids["B"]).account, 10**6)
    while not world.players["A"].view.me.deaths:
        world.play("w", "B")
    assert [death.cause for death in wake(world).heard(Death)] == ["player-B destroyed your mech."]


def test_a_mech_that_is_shut_in_gives_up_and_wakes_in_a_village(town):
    world = town(".#. #A# .#.")
    assert world.do("A", "give_up") == Outcome.DONE
    player = wake(world)
    me = player.view.me
    assert (player.place, me.hp, me.deaths) == (VILLAGE, me.max_hp, 1)
    assert 900 <= me.credits <= 950
    assert player.heard(Death) == [Death("You gave up.", 1000 - me.credits, [])]


def test_giving_up_pays_a_rival_what_a_win_would(town):
    world = duel(town, "AB")
    world.do("A", "give_up")
    fine = 1000 - wake(world).view.me.credits
    world.play("w", "B")
    assert world.players["B"].view.me.credits == 1000 + fine > 1000


def test_giving_up_twice_at_once_costs_one_death(town):
    world = town("A")
    player = world.players["A"]
    turns = player.send(player.client.give_up(), player.client.give_up())
    assert wake(world).view.me.deaths == 1
    assert [turn.outcome for turn in turns] == [Outcome.DONE, Outcome.DESTROYED]


@pytest.mark.parametrize("is_village_loaded", [False, True])
def test_moves_that_were_waiting_do_not_walk_the_mech_out_of_the_village(town, is_village_loaded):
    world = town("Ah", h=EXECUTIONER)
    if is_village_loaded:
        world.join("B", VILLAGE[0], VILLAGE[1] + 3)
    player = world.players["A"]
    turns = player.press("." + "e" * 30)
    (said,) = player.send(player.client.say("Ouch."))
    assert wake(world).place == VILLAGE
    assert {turn.outcome for turn in turns[1:]} == {Outcome.CANCELLED}
    assert (said.outcome, world.play("e")) == (Outcome.DONE, [Outcome.MOVED])


def test_nor_does_a_move_that_was_waiting_behind_chat(town):
    world = town("Ah", h=EXECUTIONER)
    player = world.players["A"]
    client = player.client
    turns = player.send(client.wait(), client.say("Ouch."), client.move("east"))
    assert wake(world).place == VILLAGE
    assert [turn.outcome for turn in turns[1:]] == [Outcome.DESTROYED, Outcome.CANCELLED]
