"""A shard dies at each step of a drop, pickup, sale or trade, and the item exists once."""

from itertools import count

import pytest

from protocol.greed import Kind, Outcome
from tests.support.greed.maps import Mech
from tests.support.simulated_world import BORDER, Prop


def drop(town):
    world = town("A|.B")
    (kit,) = world.give("A", "kit")
    return world, kit, ("deploy", kit, BORDER, 100)


def pickup(town):
    world = town("A|kB", k=Prop("one_kit"))
    return world, world["k"].inventory[0]["id"], ("move", "east")


def sale(town):
    world = town("As", s=Prop("store"))
    (kit,) = world.give("A", "kit")
    return world, kit, ("sell", world.ids["s"], kit)


def trade(town):
    world = town("AB", A=Mech(on="village"), B=Mech(on="village"))
    (kit,) = world.give("A", "kit")
    for name, *command in (
        ("A", "trade", world.ids["B"]),
        ("B", "trade", world.ids["A"]),
        ("A", "offer", kit),
        ("B", "offer_credits", 15),
        ("B", "confirm_trade", 2),
    ):
        assert world.do(name, *command) == Outcome.DONE
    return world, kit, ("confirm_trade", 2)


def kill_at_request(world, victim, number):
    """Returns a list that gets, at the kill, whether the command had been confirmed and its messages read."""
    seen, was_over = count(), []

    def kill():
        is_in_the_post = world.redis.exists(world.key("called"))
        was_over.append(world.players["A"].is_settled and not is_in_the_post)
        world.kill(victim)

    world.when(
        lambda request, _: request.name in ("poll", "commit", "locate_players") and next(seen) == number, kill
    )
    return was_over


@pytest.mark.parametrize(
    ("scenario", "victim", "ends_in", "earns"),
    [
        (drop, "shard-1", Kind.LOOT, 0),
        (drop, "shard-2", Kind.LOOT, 0),
        (pickup, "shard-1", Kind.MECH, 0),
        (pickup, "shard-2", Kind.MECH, 0),
        (sale, "shard-1", Kind.TRIGGER, 15),
        (trade, "shard-1", Kind.MECH, 15),
    ],
)
def test_the_item_exists_once(town, scenario, victim, ends_in, earns):
    outcomes = set()
    for number in count():
        world, kit, (action, *arguments) = scenario(town)
        player, before = world.players["A"], world.holder_of(kit)
        was_over = kill_at_request(world, victim, number)
        (turn,) = player.send(getattr(player.client, action)(*arguments))
        world.run_until(was_over.__len__)
        assert world.holder_of(kit) is not None
        world.start(victim)
        world.settle()
        holder, has_happened = world.holder_of(kit), turn.outcome < Outcome.QUEUE_FULL
        outcomes.add(has_happened)
        assert (holder.id != before.id, world["A"].credits) == (has_happened, 1000 + earns * has_happened)
        assert holder.kind == ends_in
        assert (kit in [thing.id for thing in player.things]) == (holder.id == world.ids["A"])
        if was_over[0]:
            break
    assert number >= 2
    # An open trade is not saved, so one that the shard dies before is refused.
    assert outcomes == ({False, True} if scenario is trade else {True})


def test_the_audit_finds_a_carried_thing_that_was_copied(town):
    world = town("A.B")
    (kit,) = world.give("A", "kit")
    world.players["A"].quit()
    world.settle()
    saved = world.redis.hget(world.key("player:1"), "record")
    world.log_in_again("A")
    world.do("A", "deploy", kit, 101, 100)
    world.players["A"].quit()
    world.settle()
    world.redis.hset(world.key("player:1"), "record", saved)
    assert world.audit().problems == [
        ("duplicate", f"entity {kit} exists 2 times: at 101, 100 and in an offline player's record"),
        ("ledger", "the world holds 2 items, but the ledger says 1"),
    ]


def test_the_audit_finds_a_wrong_item_ledger(town):
    world = town("As", s=Prop("store"))
    world.play("e")
    world.redis.hincrby(world.key("ledger"), "items.created", 1)
    assert world.audit().problems == [("ledger", "the world holds 3 items, but the ledger says 4")]
