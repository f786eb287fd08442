"""Draining a shard and moving a zone, under players who stay on."""

import pytest

from protocol.common.cli import CommandError
from tests.support.simulated_world import BORDER, PLANNING


def test_a_drained_shard_stays_empty_stands_in_if_it_must_and_can_be_undrained(greed, admin):
    world = greed("A|B .|C .|D", timing=PLANNING)
    player = world.players["A"]
    player.press("sn")
    assert "shard-1 has transferred" in admin("drain", "shard-1")
    world.run(3 * PLANNING.plan_ms)
    world.settle()
    assert set(world.owners().values()) == {"shard-2"}
    assert (set(world.incarnations()), player.connections) == ({"shard-1", "shard-2"}, 1)
    world.assert_views_match_store()
    with pytest.raises(CommandError, match="no peer"):
        admin("drain", "shard-2")
    with pytest.raises(CommandError, match="is drained"):
        admin("move-zone", 0, 0, "shard-1")

    world.kill("shard-2")
    world.run_until(lambda: world.owners().get("0,0") == "shard-1", step_ms=100)
    world.start("shard-2")
    world.run_until(lambda: set(world.owners().values()) == {"shard-2"}, step_ms=100)
    admin("undrain", "shard-1")
    world.run_until(lambda: world.owners()["0,0"] != world.owners()["1,0"], 10_000, step_ms=100)


def test_a_moved_zone_stays_though_the_load_is_uneven_until_its_shard_is_drained(greed, admin):
    world = greed("A|B C|D", timing=PLANNING)
    assert admin("move-zone", BORDER + 9, 9, "shard-1") == f"shard-1 has the zone at {BORDER}, 0"
    admin("move-zone", 0, 0, "shard-1")
    world.run(3 * PLANNING.plan_ms)
    assert (world.owners()["0,0"], world.owners()["1,0"]) == ("shard-1", "shard-1")
    assert any(request.name == "plan_transfers" for request, _ in world.requests[-400:])
    admin("drain", "shard-1")
    world.settle()
    assert set(world.owners().values()) == {"shard-2"}
    assert [player.connections for player in world.players.values()] == [1] * 4
    world.assert_views_match_store()


def test_steering_that_makes_no_sense_is_refused(greed, admin):
    greed("A")
    for arguments, explanation in [
        (["drain", "shard-1"], "no peer"),
        (["undrain", "shard-1"], "is not drained"),
        (["drain", "shard-9"], "no shard is called 'shard-9'"),
        (["drain", "\udc80"], "no shard is called"),
        (["move-zone", 0, 0, "shard-9"], "no shard of greed is called"),
        (["move-zone", 900, 900, "shard-1"], "nobody is near"),
        (["move-zone", -1, 0, "shard-1"], "outside the world"),
    ]:
        with pytest.raises(CommandError, match=explanation):
            admin(*arguments)
