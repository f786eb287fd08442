"""Passing strangers and recalling units that stand on another shard."""

from protocol.greed import Outcome


def test_a_stranger_at_a_bend_on_another_shard_closes_no_road(town):
    world = town("#|## A|B# #|.# #|##")
    x, y = world.players["A"].place
    assert (world.play("e"), world.at("A"), world.at("B")) == ([Outcome.SLIPPED], (x + 1, y + 1), (x + 1, y))


def test_a_recall_calls_a_unit_over_a_border(town):
    world = town("A|...")
    (tank,) = world.give("A", "tank/rifle")
    x, y = world.players["A"].place
    world.do("A", "deploy", tank, x + 1, y)
    world.play("www")
    assert world.do("A", "recall") == Outcome.DONE
    world.play("...")
    assert (world.do("A", "recall"), world.players["A"].view.army) == (Outcome.DONE, [])
