"""A cleared quest site stays clear for whoever cleared it, and has its target for whoever needs it."""

import msgpack
import pytest

from shard.games.greed.limits import EARLY_RESPAWN_RATE
from shard.games.greed.worldgen.world_plan import WorldPlan
from tests.support.greed.stitched_land import CONTENT
from tests.support.greed.wild_harness import WildHarness

DOG = "yard_dog"


@pytest.fixture
def cleared():
    """Player 1 stands in the scrapyard, and has just cleared it."""
    world = WildHarness(WorldPlan(seed=1, size=512), CONTENT)
    world.join(1)
    world.post_of_dog = world.land.locate(DOG, *world.land.start_for(1))
    world.teleport(1, *world.post_of_dog)
    world.pass_time(0)
    for dog in world.all_of(enemy=DOG):
        world.destroy(dog)
    world.pass_time(0)
    return world


def take_quest(world, account):
    world.game.api.set_notes(account, msgpack.packb({"active": {"yard_work": [0, 0]}}))


def test_nothing_comes_back_for_one_who_stays_and_has_no_need_of_it_even_after_a_crash(cleared):
    cleared.restart()
    cleared.settle()
    cleared.pass_time(3600)
    assert not cleared.all_of(enemy=DOG)
    cleared.teleport(1, *cleared.land.nearest_village(*cleared.post_of_dog))
    cleared.pass_time(0)
    assert len(cleared.all_of(enemy=DOG)) == 4


@pytest.mark.parametrize("account", [1, 2])
def test_one_target_comes_back_early_for_whoever_is_on_its_step(cleared, account):
    cleared.join(2)
    cleared.teleport(2, *cleared.post_of_dog)
    take_quest(cleared, account)
    cleared.pass_time(4)
    assert not cleared.all_of(enemy=DOG)
    cleared.pass_time(1)
    assert len(cleared.all_of(enemy=DOG)) == 1
    cleared.pass_time(3600)
    assert len(cleared.all_of(enemy=DOG)) == 1


def test_an_idle_friend_on_the_step_makes_no_farm_but_is_not_left_waiting(cleared):
    take_quest(cleared, 1)
    cleared.pass_time(5)
    for _ in range(EARLY_RESPAWN_RATE.burst):
        (dog,) = cleared.all_of(enemy=DOG)
        cleared.destroy(dog)
        cleared.pass_time(5)
    assert not cleared.all_of(enemy=DOG)
    cleared.pass_time(CONTENT.sites["scrapyard"].rebuild_s)
    assert len(cleared.all_of(enemy=DOG)) == 1
