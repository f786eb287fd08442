"""Shards follow the world's stored content, and their players play on."""

from unittest.mock import patch

import pytest

from loadtest.verify.simulation import servers
from protocol.greed import NAME, Kind, Outcome
from protocol.packing import frame
from protocol.session import ServerFrame
from shard.games.greed.content.catalog import encode_catalog
from shard.games.greed.content.schema.mechanics import Item
from shard.games.greed.game import Greed
from shard.shard import Shard
from store.checksums import seal
from store.errors import StoreError
from store.keys import KEY_PREFIX
from store.world import content
from store.world.content import ContentVersion
from store.world.identity import place_of_settings
from tests.support.greed.town_content import TOWN
from tests.support.simulated_world import BORDER, PLAN, TICK_MS, TWO_SHARDS

OLD, NEW = ContentVersion({"items.toml": b"old"}), ContentVersion({"items.toml": b"new"})
ELIXIR = Item(name="elixir", text="Repairs.", effects={"repair": 1}, price=1)
# Every item has a new position.
CONTENTS = {OLD.digest: TOWN, NEW.digest: TOWN.model_copy(update={"items": {"elixir": ELIXIR} | TOWN.items})}


class Provider:
    version = OLD

    def adopt(self, version):
        self.version = version


@pytest.fixture
def world(town):
    def shard(identity, make_first_game, context):
        world, content_provider = make_first_game.__self__, Provider()

        def make_game():
            world.games[identity.id] = Greed(
                PLAN, CONTENTS[content_provider.version.digest], TICK_MS, world.land
            )
            return world.games[identity.id]

        return Shard(identity, make_game, context, content_provider)

    with patch.object(servers, "Shard", shard):
        yield town("..A|... ...|..B")


def reload(world):
    world.call(content.replace_content(NAME, OLD, NEW))
    world.content = CONTENTS[NEW.digest]


def has_elixir(player):
    return any(row["key"] == "elixir" for row in player.view.catalog["items"])


@pytest.mark.parametrize("delay_ms", [0, 130, 260])
def test_each_turn_counts_once_whenever_the_reload_comes(world, delay_ms):
    (kit,) = world.give("A", "repair_kit")
    x, y = world.at("A")
    turns = world.players["A"].press("eewe")
    world.run(delay_ms)
    reload(world)
    world.settle()
    assert [turn.outcome for turn in turns] == [Outcome.MOVED] * 4
    assert world.at("A") == (x + 2, y)
    assert [(thing.id, thing.item) for thing in world.players["A"].things] == [(kit, "repair_kit")]
    assert all(has_elixir(each) and each.connections == 1 for each in world.players.values())
    assert world.call(content.read_stale_shards(NAME)) == {}
    assert TWO_SHARDS.items() <= world.owners().items()
    world.assert_views_match_store()


def test_a_shard_that_starts_with_old_files_takes_the_stored_content(world):
    reload(world)
    world.settle()
    (elixir,) = world.give("A", "elixir")
    world.restart("shard-1")
    world.kill("shard-2")
    world.run(3000)
    assert world.play("e") == [Outcome.MOVED]
    assert world.at("A")[0] == BORDER
    assert world.holder_of(elixir).id == world.ids["A"]
    assert world.call(content.read_content(NAME)) == NEW


def test_a_shard_that_slept_through_the_reload_switches_before_it_meets_a_new_key(world):
    world.servers.processes["shard-2"].freeze(1500)
    reload(world)
    before = world.games["shard-1"]
    world.run_until(lambda: (game := world.games["shard-1"]) is not before and game.core.position_of(1))
    (elixir,) = world.games["shard-1"].api.grant(world.ids["A"], [(0, {"kind": Kind.ITEM, "item": "elixir"})])
    world.games["shard-1"].handoff.send_to(1, BORDER, 100)
    world.run_until(lambda: world.redis.hget(world.key("player:1"), "zone") == b"1,0")
    assert [each.id for each in world.call(content.read_stale_shards(NAME)).values()] == ["shard-2"]
    world.run(3000)
    assert world.holder_of(elixir["id"]).x == BORDER and has_elixir(world.players["A"])


def test_a_shard_that_is_stopped_during_its_switch_still_hands_over(world):
    drained = []
    node = world.servers.nodes["shard-1"]
    reload(world)
    world.run_until(lambda: node.not_ready_reason == "joining", step_ms=0.2)
    node.drain(lambda: drained.append(True))
    world.run_until(lambda: drained)
    assert list(world.incarnations()) == ["shard-2"]
    assert world.play("w") == [Outcome.MOVED]


def test_the_land_in_view_stays_true_between_a_new_catalog_and_its_snapshot(world):
    player = world.players["A"]
    ground = player.view.tile(*player.place)
    reordered = TOWN.model_copy(update={"tiles": dict(reversed(TOWN.tiles.items()))})
    player.data_received(frame(ServerFrame.CATALOG, encode_catalog(reordered, PLAN.size, TICK_MS)))
    assert player.view.catalog["tiles"][-1]["key"] == ground.key
    assert player.view.tile(*player.place) == ground


def test_a_shard_that_rejoins_another_world_stops(world):
    other = PLAN.model_copy(update={"generator": 99}).encode()
    world.redis.hset(f"{KEY_PREFIX}games", NAME, seal(other, place_of_settings(NAME)))
    reload(world)
    with pytest.raises(StoreError, match="another world"):
        world.run(1000)
