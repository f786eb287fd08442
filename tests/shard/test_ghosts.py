"""A shard subscribes to the chunks beyond its border, and their owner sends them."""

from dataclasses import replace

import pytest

from protocol.greed import Outcome
from shard.grid import chunk_loader
from shard.grid.feed_items import GhostUpdate, decode
from shard.limits import GHOST_TIMEOUT_MS, MAX_OPENING_ZONES, REOPENING_TICKS
from store.world.feeds import Feed
from tests.support.greed.maps import Hostile
from tests.support.simulated_world import BORDER, STILL, TICK_MS, TWO_SHARDS, SimulatedWorld

pytestmark = pytest.mark.slow

THREE_SHARDS = TWO_SHARDS | {"door": "shard-3"}


def count_updates(world):
    """Those that shard 1 has been sent."""
    entries = world.redis.xrange(world.key(f"feed:{world.incarnations()['shard-1']}"))
    feed = Feed.from_reply(0, True, [(id_, [*fields.values()]) for id_, fields in entries])
    return sum(isinstance(item, GhostUpdate) for _, body in feed.items for item in decode(body))


def test_only_the_chunks_that_a_neighbour_holds_are_sent(shared_redis):
    world = SimulatedWorld(shared_redis, "A.|..B")
    world.join("C", BORDER + 150, 100)
    world.settle()
    before = count_updates(world)
    assert world.play("snsn", "C") == [Outcome.MOVED] * 4
    assert count_updates(world) == before
    assert world.play("s", "B") == [Outcome.MOVED]
    assert count_updates(world) > before
    world.assert_views_match_store()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("how", ["transfer", "restart"])
def test_ghosts_stay_in_view_while_their_zone_changes_owner_and_then_catch_up(shared_redis, how, seed):
    world = SimulatedWorld(shared_redis, "A.|..BC..h", THREE_SHARDS, seed=seed, h=Hostile("boat"))
    watcher, views = world.players["A"], []
    if how == "transfer":
        world.move_zones({"1,0": "shard-3"})
    else:
        world.restart("shard-2")
    world.players["B"].press("ss")
    for _ in range(60):
        world.run(50)
        views.append(set(watcher.view.entities))
    assert all(view == set(world.ids.values()) for view in views)
    world.players["C"].quit()
    world.settle()
    assert (world.at("B")[1], world.ids["C"] in watcher.view.entities) == (102, False)
    world.assert_views_match_store()


def test_a_ghost_that_went_while_its_chunk_was_not_sent_goes_when_it_comes_again(shared_redis):
    world = SimulatedWorld(shared_redis, "A.|..BC")
    east = world.game_of("B")
    east.core.subscribe(1, int(world.incarnations()["shard-1"]), 0, 0)
    world.players["C"].quit()
    assert world.play("s", "B") == [Outcome.MOVED]
    assert world.ids["C"] in world.players["A"].view.entities
    world.restart("shard-2")
    world.run(2000)
    world.assert_views_match_store()


def test_a_zone_that_cannot_be_opened_is_solid_to_its_neighbours_until_it_can(
    shared_redis, monkeypatch, rule_failures
):
    world = SimulatedWorld(shared_redis, "A|.")
    grass, real = world.players["A"].view.tile(BORDER, 100), chunk_loader.recover
    with monkeypatch.context() as patch:
        patch.setattr(chunk_loader, "recover", lambda *given: 1 / 0 if given[1] == "1,0" else real(*given))
        for name in world.incarnations():
            world.restart(name)
        world.run(GHOST_TIMEOUT_MS + 2000)
        assert world.play("esn") == [Outcome.BLOCKED, Outcome.MOVED, Outcome.MOVED]
        assert world.players["A"].view.tile(BORDER, 100) != grass
    assert rule_failures()
    world.run(REOPENING_TICKS * TICK_MS + 2000)
    assert world.players["A"].view.tile(BORDER, 100) == grass
    assert (world.play("e"), world.at("A")) == ([Outcome.MOVED], (BORDER, 100))


@pytest.mark.parametrize("how", ["logs out", "dies"])
def test_land_is_let_go_once_its_subscriber_has_gone(shared_redis, how):
    world = SimulatedWorld(shared_redis, "A.|..")
    assert world.games["shard-2"].core.has_chunk(8, 3)
    world.players["A"].quit()
    if how == "dies":
        world.run(500)
        world.kill("shard-1")
    world.run_until(lambda: "1,0" not in world.owners(), 60_000, 500)


def test_more_zones_than_are_opened_at_once_all_recover_from_one_reading_of_their_journal(shared_redis):
    world = SimulatedWorld(shared_redis, "A", {"0,0": "shard-1"}, timing=replace(STILL, checkpoint_ms=60_000))
    names = [f"P{number}" for number in range(MAX_OPENING_ZONES + 3)]
    for number, name in enumerate(names, 1):
        world.join(name, 100 + number % 4 * BORDER, 100 + number // 4 * BORDER)
        world.players[name].press("s")
    world.settle()
    places = [world.players[name].place for name in names]
    world.requests.clear()
    world.restart("shard-1")
    for name in names:
        world.players[name].press("e")
    world.settle()
    assert [world.players[name].place for name in names] == [(x + 1, y) for x, y in places]
    pages = [request.argument for request, _ in world.requests if request.name == "read_journal"]
    assert len(pages) == len(set(pages)) > 0
    world.assert_views_match_store()
