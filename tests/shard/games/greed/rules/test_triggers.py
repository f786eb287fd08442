"""Triggers, and a new player's first fight and first find."""

from protocol.greed import Kind, Outcome
from protocol.greed.notices import Info
from tests.support.simulated_world import BORDER, Prop


def last_info(world, name="A"):
    return world.players[name].heard(Info)[-1].text


def test_a_sign_is_read(town):
    world = town("An", n=Prop("sign"))
    assert world.play("e") == [Outcome.TRIGGERED]
    dialogue = world.players["A"].view.dialogue
    assert (dialogue.name, dialogue.text, dialogue.choices) == ("sign", "Keep out, player-A.", [])
    assert world.do("A", "answer", 0) == Outcome.NOT_OPEN


def test_a_person_answers_only_one_who_stands_near(town):
    world = town("pA.......", p=Prop("elder"))
    view = world.players["A"].view
    assert world.do("A", "answer", 0) == Outcome.NOT_OPEN
    world.play("w")
    assert (view.dialogue.text, view.dialogue.choices) == ("Hello, player-A.", ["Quest: Errand", "Any news?"])
    assert [world.do("A", "answer", choice) for choice in (2, 2**64 - 1)] == [Outcome.NO_SUCH_THING] * 2
    assert (world.do("A", "answer", 1), view.dialogue.text) == (Outcome.DONE, "None.")
    world.play("weeeeeee")
    assert world.do("A", "answer", 1) == Outcome.TOO_FAR


def test_each_player_empties_a_chest_once_even_through_a_crash(town):
    world = town("AcB", c=Prop("chest"))
    world.play("e")
    assert last_info(world) == "In the chest: kit, 70 credits and iron key."
    world.restart("shard-1")
    world.play("e")
    assert last_info(world) == "You have emptied the chest already."
    world.play("w", "B")
    for name, player in world.players.items():
        assert (world[name].credits, [thing.item for thing in player.things]) == (1070, ["kit"])
        assert player.view.quests.opened == [world.at("c")]


def test_a_gate_lets_through_only_those_with_its_key(town):
    world = town("cA#. .Bg. ..#.", c=Prop("chest"), g=Prop("gate"))
    world.play("w")
    world.play("es", "B")
    assert (last_info(world, "B"), world.at("B")) == ("The gate needs the iron key.", (101, 102))
    world.play("se")
    assert world.at("A") == (103, 101)
    world.play("ne", "B")
    assert world.at("B") == (101, 101)
    world.play("w", "B")
    world.play("w")
    assert world.at("A") == (101, 101)


def test_a_gate_leads_onto_another_shard(town):
    world = town("cAg|.B", c=Prop("chest"), g=Prop("gate"))
    assert world.play("wes") == [Outcome.TRIGGERED, Outcome.TRIGGERED, Outcome.MOVED]
    assert world.at("A") == (BORDER, 101)
    world.assert_views_match_store()


def test_a_teleporter_leads_to_its_goal_on_land_that_nobody_has_loaded(town):
    world = town("At", t=Prop("teleporter", (700, 600)))
    (kit,) = world.give("A", "kit")
    assert world.play("es") == [Outcome.TRIGGERED, Outcome.MOVED]
    assert (world.at("A"), world.holder_of(kit).id) == ((700, 601), world.ids["A"])


def test_teleporters_lead_to_those_that_the_player_has_touched(town):
    world = town("tA.|...u B..|....", t=Prop("teleporter"), u=Prop("teleporter"))
    world.play("n", "B")
    world.play("w")
    assert world.players["A"].view.dialogue.choices == []
    world.play("eeeee")
    assert world.players["A"].view.dialogue.places == [world.at("t")]
    assert world.do("A", "answer", 0) == Outcome.DONE
    world.settle()
    assert sum(abs(at - goal) for at, goal in zip(world.at("A"), world.at("t"), strict=True)) == 1
    world.assert_views_match_store()


def test_a_homing_beacon_takes_the_mech_to_a_village(town):
    world = town("A")
    (beacon,) = world.give("A", "beacon")
    assert [world.do("A", "use", beacon), *world.play(".")] == [Outcome.DONE, Outcome.WAITED]
    assert (world.at("A"), world.holder_of(beacon)) == ((40, 40), None)


def test_each_newcomer_has_an_ambush_and_a_find_of_their_own(town):
    world = town("AcB|..", c=Prop("trap"))

    def thugs():
        return sum(each["kind"] == Kind.HOSTILE for each in world.saved_entities().values())

    world.play("e")
    assert (thugs(), last_info(world)) == (2, "An ambush!")
    world.play("w", "B")
    assert thugs() == 4
    world.play("e")
    assert thugs() == 4
    assert [[thing.item for thing in each.things] for each in world.players.values()] == [["kit"]] * 2
