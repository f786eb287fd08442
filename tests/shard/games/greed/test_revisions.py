"""Land that was stored before a reload gets what the content has added since, and loses nothing."""

from collections import Counter
from itertools import product

import pytest

from loadtest.memory_shard import StoredZone
from protocol.common.cli import CommandError
from protocol.greed import NAME, Kind, pack_place
from shard.games.greed.content.loader import SHIPPED_FOLDER
from shard.games.greed.content.stored import read_stored_content
from shard.games.greed.rules.terrain import GreedTerrain
from shard.games.greed.tools.content_history import read_current
from shard.games.greed.tools.reload import reload_content, roll_back
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.world_plan import WorldPlan, read_plan
from shard.grid.zone_ids import chunk_of, is_zone
from store.world.reader import WorldReader
from tests.support.greed.stitched_land import CONTENT
from tests.support.greed.wild_harness import WildHarness
from tests.support.recorded_world import RecordedWorld

pytestmark = pytest.mark.slow

PLAN = WorldPlan(seed=1, size=512)
OLD = CONTENT.model_copy(update={"additions": None, "holdings": None})


@pytest.fixture
def recorded(connection, shared_redis, monkeypatch):
    """The world of release 0.1.0. Its shards are dead."""
    monkeypatch.setattr("shard.games.greed.tools.reload.SILENCE_TIMEOUT_S", 0)
    return RecordedWorld(shared_redis.url)


def load_all(world):
    """Returns the chunks. A zone's journal may hold some that were never checkpointed."""
    for zone, stored in list(world.zones.items()):
        world.open_zone(zone)
        missing = [part for part in stored.parts if not world.game.core.has_chunk(*chunk_of(zone, part))]
        world.game.streaming.load_parts(zone, stored.read(missing))
    world.pass_time(0)
    chunks = (chunk_of(zone, part) for zone, part in product(filter(is_zone, world.open_zones), range(64)))
    return [chunk for chunk in chunks if world.game.core.has_chunk(*chunk)]


def standing(world):
    return {key: each for key, each in world.entities().items() if each["kind"] != Kind.NEST}


def terrain(world, chunks):
    tiles = product(chunks, range(0, 32, 3), range(32))
    return [world.game.core.tile(32 * left + x, 32 * top + y) for (left, top), x, y in tiles]


def test_the_land_of_release_0_1_0_gets_its_additions_once_and_keeps_all_that_it_had(recorded):
    zones = {zone: StoredZone.of(*stored) for zone, *stored in WorldReader(recorded.redis, NAME).zones()}
    world = WildHarness(read_plan(recorded.connection), read_stored_content(recorded.connection), zones)
    chunks = load_all(world)
    before, ground = standing(world), terrain(world, chunks)

    reload_content(recorded.connection, None, shipped=True)
    world.reload(read_stored_content(recorded.connection))
    assert load_all(world) == chunks
    after = standing(world)
    assert terrain(world, chunks) == ground
    assert {key: after[key] for key in before} == before
    plans = [world.land.chunk(*chunk) for chunk in chunks]
    added = [(each.trigger, each.x, each.y) for plan in plans for each in plan.added]
    new = [each for key, each in after.items() if key not in before]
    assert sorted((each["trigger"], each["x"], each["y"]) for each in new if each["trigger"]) == sorted(added)
    assert added and any(each["enemy"] for each in new)
    assert max(Counter(each["post"] for each in after.values() if each["post"]).values()) == 1

    everything = world.entities()
    world.restart()
    load_all(world)
    assert world.entities() == everything
    assert world.quarantined == []


def test_a_world_that_has_holdings_keeps_them(recorded, tmp_path):
    stored = recorded.connection
    released = read_current(stored).digest
    reload_content(stored, None, shipped=True)
    changes = [
        ("holdings.toml", "[holdings]", None, "holdings: cannot be removed"),
        ("additions.toml", '"old_keep", ', "", "additions.flags.sites: cannot change"),
        ("additions.toml", "spacing = 60", "spacing = 80", "additions.roads.spacing: cannot change"),
        ("additions.toml", 'effect = "repair"', 'effect = "teleporter"', "triggers.field_pad.effect: cannot"),
        ("additions.toml", 'loot = "salvage"', 'loot = "salvag"', "triggers.road_wreck.loot: there is no"),
    ]
    for number, (name, old, new, complaint) in enumerate(changes):
        (folder := tmp_path / str(number)).mkdir()
        text = (SHIPPED_FOLDER / name).read_text()
        (folder / name).write_text(
            text[text.index("[triggers.") :] if new is None else text.replace(old, new)
        )
        with pytest.raises(CommandError, match=f"{folder / name}: {complaint}"):
            reload_content(stored, folder)
    assert "holdings.toml stays, as the saved world may depend on it" in roll_back(stored, released).warnings
    rolled_back = read_stored_content(stored)
    assert (rolled_back.holdings, rolled_back.additions) == (CONTENT.holdings, CONTENT.additions)


@pytest.fixture
def keep():
    """Player 1 stands where the flag will be, in a world without holdings."""
    world = WildHarness(PLAN, OLD)
    world.site = make_land("wild", PLAN.seed, PLAN.size, CONTENT).holding_sites(0, 0)[0]
    world.join(1)
    world.teleport(1, world.site.x, world.site.y)
    assert (world.mech().x, world.mech().y) == (world.site.x, world.site.y)
    return world


def flags(world):
    return [(each.x, each.y, each.level) for each in world.all_of(trigger="flag")]


def test_a_mech_and_a_pile_make_way_for_a_flag(keep):
    x, y = keep.site.x, keep.site.y
    (pile,) = keep.game.core.populate([(0, {"kind": Kind.LOOT, "credits": 9, "post": pack_place(x, y)})])
    keep.tick()
    keep.reload(CONTENT)
    keep.settle()
    keep.tick()
    assert flags(keep) == [(x, y, keep.site.level)]
    for each in (keep.players[1].view.me, *keep.all_of(id=pile, credits=9)):
        assert 0 < abs(each.x - x) + abs(each.y - y) <= 2
    assert pile in keep.entities()


def test_a_crash_before_the_commit_or_another_reload_leaves_one_flag(keep):
    keep.reload(CONTENT)
    keep.open_zone("0,0")
    keep.step(b"")
    assert len(flags(keep)) == 1
    for content in (
        CONTENT,
        CONTENT.model_copy(update={"rules": CONTENT.rules.model_copy(update={"use_xp": 9})}),
    ):
        keep.reload(content)
        keep.settle()
        assert len(flags(keep)) == 1


def test_a_revision_that_fails_changes_nothing_and_is_tried_at_the_next_load(keep, monkeypatch):
    before = keep.entities()
    keep.reload(CONTENT)
    keep.game.guard.on_failure = lambda *_: None
    with monkeypatch.context() as patch:
        patch.setattr(GreedTerrain, "_add_triggers", lambda *_: 1 / 0)
        keep.open_zone("0,0")
        while keep.game.streaming.do_background_work():
            pass
    assert keep.entities().items() <= before.items()
    keep.restart()
    keep.settle()
    assert len(flags(keep)) == 1


def test_a_spawner_takes_the_reloaded_content_and_keeps_its_wait(keep):
    near = (each for each in keep.all_of(kind=Kind.HOSTILE) if each.enemy.startswith(("bandit", "raider")))
    guard = min(near, key=lambda each: abs(each.x - keep.site.x) + abs(each.y - keep.site.y))
    keep.destroy(guard)
    keep.pass_time(0)
    rich = CONTENT.enemies[guard.enemy].model_copy(update={"credits_per_level": 999, "loot": None})
    keep.reload(CONTENT.model_copy(update={"enemies": CONTENT.enemies | {guard.enemy: rich}}))
    keep.settle()
    keep.teleport(1, keep.site.box.left - 13, keep.site.y)
    keep.pass_time(CONTENT.sites[keep.site.key].rebuild_s - 1)
    assert not keep.all_of(post=guard.post)
    keep.pass_time(1)
    assert [each.credits for each in keep.all_of(post=guard.post)] == [999 * guard.level]


def test_new_land_needs_no_revision():
    world = WildHarness(PLAN, CONTENT)
    view = world.join(1).view
    village = world.land.village_at(view.me.x, view.me.y)
    monuments = [each for each in view.entities.values() if each.trigger == f"monument_{village.region}"]
    assert {(each.name, each.goal) for each in monuments} == {
        (village.name, pack_place(village.x, village.y))
    }
    before = world.entities()
    world.restart()
    load_all(world)
    assert world.entities().keys() == before.keys()
